"""What is in sight: the page, and whatever lies over it. None of this is remembered."""

from swingup.app.names import CONTROL, NETWORK, POLICIES, TRAIN


class View:
    def __init__(self, *, is_presenting: bool) -> None:
        self.page = TRAIN
        self.search = ""  # among the settings
        self.is_presenting, self.shows_drawer, self.shows_help = is_presenting, False, False

    @property
    def shows_scene(self) -> bool:
        """Whether the user's cart is in sight. The other pages take its place."""
        return self.page in (TRAIN, NETWORK, CONTROL, POLICIES)

    def search_for(self, text: str) -> None:
        self.search = text

    def toggle_help(self) -> None:
        self.shows_help = not self.shows_help

    def toggle_presenting(self) -> None:
        self.is_presenting, self.shows_drawer = not self.is_presenting, False

    def toggle_drawer(self) -> None:
        self.shows_drawer = self.is_presenting and not self.shows_drawer
