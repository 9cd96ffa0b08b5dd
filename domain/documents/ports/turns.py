"""What a use case may ask of the consume loop about the message that it is handling."""

from typing import Protocol


class Turn(Protocol):
    def leave_place(self) -> None:
        """Let the agent take its next message, because this one will be long.

        The caller must then wait for a place in a bounded lane of its own, holding nothing large meanwhile.
        """

    async def finish_together(self) -> None:
        """Give up the place and, while other messages queue for it, wait a moment for some of them to get this far.

        What they publish next then travels, and is handled, in one batch. The last of a queue waits for nobody.
        """

    def may_blame(self) -> bool:
        """Note an unexpected error, and say whether it may count against the file.

        False means that other files are failing too. Raise the error: the message will be tried again.
        """
