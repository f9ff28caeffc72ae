JOINT = "def joint_with_one_prior(means, variances): k = (1 / variances).sum(); return "
WEIGH = "def weigh_views(scores, observed): return "
TARGET = "def sharp_target(chances, y, power): return "
WRONG = {
    "06.1": [
        (JOINT + "(means / variances).sum() / k, 1 / k", "counted k times"),
        (JOINT + "(means / variances).sum() / (k + 1), 1 / (k + 1)", "V2L's rule"),
    ],
    "06.2": [
        (WEIGH + "torch.tensor(scores * observed).softmax(1)", "exp(0) = 1"),
        (WEIGH + "torch.tensor(scores).softmax(1).numpy() * observed", "no longer sum to 1"),
    ],
    "06.3": [(TARGET + "chances**power / (chances**power).sum()", "negative label")],
}
