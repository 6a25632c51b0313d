"""All that a user meets: the command line, the window and their background jobs."""


def watch(controller: object, **settings: object) -> None:
    """Open the window with a controller on the cart, and return when it is closed.

    It takes any controller that `swingup.policy.evaluate` does, and any setting of the plant or the task.
    """
    from swingup.app.window.watch import watch_controller

    watch_controller(controller, settings)
