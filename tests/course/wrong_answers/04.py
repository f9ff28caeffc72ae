CODES = "def draw_codes(mean, log_var, noise): return "
DISMISS = "def dismiss(mean, var, expert_mean, expert_var): return "
LOSS = "def dense_loss(views, decoded, mask): return "
WRONG = {
    "04.1": [
        (CODES + "mean + log_var.exp() * noise", "standard deviation"),
        (CODES + "mean + (log_var.detach() / 2).exp() * noise", "no gradient reaches log_var"),
    ],
    "04.2": [
        (DISMISS + "mean - expert_mean, var - expert_var", "precisions do"),
        (DISMISS + "mean / var - expert_mean / expert_var, 1 / (1 / var - 1 / expert_var)", "new precision"),
    ],
    "04.3": [
        (
            LOSS + "sum((((views[v] - decoded[v]) ** 2).mean(1) * mask[:, v]).mean() for v in (0, 1))",
            "still NaN",
        ),
        (LOSS + "sum(((np.nan_to_num(x) - g) ** 2).mean() for x, g in zip(views, decoded))", "with zeros"),
    ],
}
