"""The word tags of the Penn historical corpora, as those of the Penn Treebank."""

import re

_PENN = {
    theirs: penn
    for penn, names in {
        "DT": "D Q QR QS",
        "NN": "N ONE OTHER N$",
        "NNS": "NS ONES OTHERS NS$",
        "NNP": "NPR NPR$ NR",
        "NNPS": "NPRS NPRS$",
        "PRP": "PRO MAN ES",
        "PRP$": "PRO$",
        "JJ": "ADJ SUCH",
        "JJR": "ADJR",
        "JJS": "ADJS",
        "RB": "ADV ALSO ELSE FP NEG",
        "RBR": "ADVR",
        "RBS": "ADVS",
        "CD": "NUM",
        "IN": "P C FOR WQ",
        "CC": "CONJ",
        "WRB": "WADV",
        "WDT": "WD",
        "WP": "WPRO",
        "WP$": "WPRO$",
        "MD": "MD0 MDP MDD",
        "VB": "VBI BE BEI HV HVI DO DOI AX",
        "VBP": "BEP HVP DOP AXP",
        "VBD": "BED HVD DOD AXD",
        "VBG": "VAG BAG HAG DAG",
        "VBN": "VAN BEN HVN HAN DON DAN",
        "POS": "$",
        "UH": "INTJ",
        "``": "' \"",
        ",": "PUNC",
        ".": "E_S",
    }.items()
    for theirs in names.split()
}
# The first parts of a compound, a case, and the number of a word that is written apart.
_ADDITIONS = re.compile(r"^.+\+|(?<=.)[-^].*|(?<=[A-Z])\d\d$")
_MOOD = re.compile(r"(?<=^(?:VB|BE|HV|DO|MD|AX)[PD])[IS]$")


def penn_tag(tag: str) -> str:
    bare = _MOOD.sub("", _ADDITIONS.sub("", tag))
    return _PENN.get(bare, bare)
