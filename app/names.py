"""What the window's parts are called. The panels, the state and lesson files all use these names."""

TRAIN, PLAY, UPDATE, LANDSCAPE, NETWORK = "Train", "Play", "One update", "Landscape", "Network"
LAB, COMPARE, CONTROL, EVALUATE, POLICIES = "Gradient lab", "Compare", "Control", "Evaluate", "Policies"

# What can be under the scene.
RETURN, TRAJECTORIES, DISCOUNT = "Return", "Trajectories", "Discount"
COST, EXPLORATION, UPDATES = "Cost and success", "Exploration", "Updates"
NO_PLOTS = "None"
MAPS, PHASE = "Inside the policy", "Phase and energy"
PLOTS = RETURN, TRAJECTORIES, COST, EXPLORATION, UPDATES, DISCOUNT, MAPS, PHASE, NO_PLOTS

STAGES = TRY, SCORE, CREDIT, NUDGE, STEP = "Try", "Score", "Credit", "Nudge", "Step"
# What can be on the landscape.
LAYERS = GRADIENT, CLOUD, ELLIPSE, PLAIN, NATURAL = (
    "true gradient", "estimates", "Fisher ellipse", "plain ascent", "natural ascent",
)  # fmt: skip
