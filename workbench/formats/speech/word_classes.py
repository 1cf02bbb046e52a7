"""The usual names of word classes in FLEx and CHAT, as universal tags."""

import re

_UNIVERSAL = {
    theirs: universal
    for universal, names in {
        "NOUN": "n noun",
        "PROPN": "nprop n:prop pn propn",
        "VERB": "v verb vi vt vd ptcp",
        "AUX": "aux cop mod v:aux v:cop",
        "ADJ": "adj",
        "ADV": "adv neg",
        "DET": "det art dem qn quant poss def indf",
        "PRON": "pro pron pers",
        "NUM": "num cardnum det:num",
        "ADP": "prep post postp adp",
        "CCONJ": "coord conn coordconn cconj conj:coo",
        "SCONJ": "conj comp subordconn sconj",
        "PART": "inf prt part ptl sfp",
        "INTJ": "co interj intj on fil",
        "PUNCT": "punct",
        "SYM": "sym",
        "X": "x",
    }.items()
    for theirs in names.split()
}


def universal_tag(name: str) -> str:
    """A subclass, such as `pro:per`, has its class's tag. An unknown name is returned as it is."""
    return _UNIVERSAL.get(name.lower()) or _UNIVERSAL.get(re.split("[:. ]", name.lower())[0], name)
