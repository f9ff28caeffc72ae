LOG_Q = "(y * np.log(y_hat) + (1 - y) * np.log(1 - y_hat)).mean()"
WRONG = {
    "03.1": [
        ("def impostor(place, light): return place", "nothing private"),
        ("def impostor(place, light): return place, light", "excess is +1.00"),
    ],
    "03.2": [
        (f"def label_bound(y, y_hat): return -{LOG_Q}", "That is the cross-entropy"),
        (f"def label_bound(y, y_hat): return np.log(2) + {LOG_Q}", "balanced"),
    ],
    "03.3": [
        ("def tight_encoder(rho, noise): return 1, noise", "copies view v"),
        ("def tight_encoder(rho, noise): return rho, noise", "only the encoder's noise"),
        ("def tight_encoder(rho, noise): return rho", "Return 2 things"),
    ],
}
