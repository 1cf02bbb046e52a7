"""What the program needs to know of writing systems."""

import re
import unicodedata

UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u1950-\u19df\u1a20-\u1aaf\u1b00-\u1b7f\u3005-\u3007"
    "\u3040-\u30ff\u3400-\u9fff\ua000-\ua48f\ua980-\ua9df\uf900-\ufaff\uff66-\uff9f"
    "\U00020000-\U0003ffff]"
)
"""A letter of a script that puts no spaces between words, as Chinese, Japanese and Thai do."""

OTHER_SCRIPT = re.compile(
    "[\u0370-\u1aaf\u1b00-\u1cff\u1f00-\u1fff\u2c00-\u2c5f\u2c80-\u2dff\u3001-\ua71f\ua800-\ud7ff"
    "\uf900-\ufaff\ufb13-\ufdff\ufe70-\ufefc\uff01-\uffdc\U00010000-\U0001cfff"
    "\U0001e000-\U0001efff\U00020000-\U0003ffff]"
)
"""A character of any script but Latin."""

STOPS = "।॥؟۔։።፧។။᙮。！？｡"
"""What other scripts end a sentence with."""


def is_attached(character: str) -> bool:
    """Whether it is a part of the character before it, as an accent or a vowel sign is."""
    return unicodedata.category(character)[0] == "M" or character in "\u200c\u200d"
