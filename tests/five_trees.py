"""Five sentences with whole trees, in two documents."""

# Each word is form/lemma/UPOS/features/head/relation.
TREES = {
    "news": [
        "The/the/DET/Definite=Def/4/det big/big/ADJ/Degree=Pos/4/amod "
        "red/red/ADJ/Degree=Pos/4/amod "
        "pump/pump/NOUN/Number=Sing/6/nsubj:pass was/be/AUX/Number=Sing|Tense=Past/6/aux:pass "
        "mended/mend/VERB/Tense=Past|Voice=Pass/0/root by/by/ADP/_/8/case "
        "us/we/PRON/Number=Plur/6/obl:agent ././PUNCT/_/6/punct",
        "Seals/seal/NOUN/Number=Plur/3/nsubj:pass were/be/AUX/Tense=Past/3/aux:pass "
        "sold/sell/VERB/Tense=Past|Voice=Pass/0/root",
        "Yes/yes/INTJ/_/0/root",
    ],
    "talk": [
        "She/she/PRON/Number=Sing/2/nsubj says/say/VERB/Number=Sing|Tense=Pres/0/root "
        "that/that/SCONJ/_/6/mark it/it/PRON/Number=Sing/6/nsubj ’s/be/AUX/Tense=Pres/6/cop "
        "hers/hers/PRON/Number[psor]=Sing|PronType=Int,Rel/2/ccomp",
        "A/a/DET/_/2/det man/man/NOUN/Number=Sing/3/nsubj came/come/VERB/Tense=Past/0/root "
        "who/who/PRON/PronType=Rel/5/nsubj saw/see/VERB/Tense=Past/2/acl:relcl "
        "them/they/PRON/Number=Plur/5/obj %/_/SYM/_/6/goeswith",
    ],
}


def conllu():
    lines = []
    for genre, sentences in TREES.items():
        lines.append(f"# newdoc id = {genre}\n# meta::genre = {genre}")
        for sentence in sentences:
            for number, word in enumerate(sentence.split(), 1):
                form, lemma, upos, *rest = word.split("/")
                lines.append("\t".join([str(number), form, lemma, upos, upos[0], *rest, "_", "_"]))
            lines.append("")
    return "\n".join(lines) + "\n"
