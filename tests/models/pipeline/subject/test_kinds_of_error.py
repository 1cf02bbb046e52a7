"""Kinds of sentence that are hard for the English model. It need not get every one."""

import pytest

KINDS = {
    "a verb that is usually a noun": """\
[Compressed air] forces chips under the slides .
[Hot oil] coats the inside of the chamber .
[A steel spring] returns the lever to its stop .
[The lower bracket] houses two small bearings .
[Loose gravel] blocks the drain in winter .
[Fine dust] films the lens after a week .
[The second pulley] powers the fan .
[A rubber ring] seals the joint .
[Heavy traffic] damages the surface .
[This switch] controls both lamps .""",
    "a terse command whose verb is usually a noun": """\
Ship parts to the nearest depot .
File claims with the clerk .
Phone results to the ward .
Book rooms through the agency .
Email questions to the editor .
Store records in a dry place .
Label samples with the date .
Fax copies to the bank .
Park cars behind the school .
Report faults to the office .""",
    "a terse statement that begins like one": """\
[Water] flows to the sea .
[Mail] arrives in the morning .
[Oil] leaks from the pump .
[Smoke] rises from the chimney .
[Work] starts at nine .
[Heat] moves to the surface .
[Traffic] slows near the bridge .
[Paint] dries in an hour .
[Pressure] drops at night .
[Power] returns to the city .""",
    "a participle before the main verb": """\
[Goods stacked higher than the backrest] can topple .
[Cables routed near the exhaust] may melt .
[Samples collected after noon] were discarded .
[Water trapped in the line] freezes quickly .
[Tools left on the bed] will scratch it .
[Parts ordered before June] arrive in a week .
[A letter posted on Monday] reached her on Friday .
[Bolts tightened by hand] often work loose .
[Money raised at the fair] paid for the roof .
[Files stored on the card] are not erased .""",
    "a long technical subject before shall": """\
[The maximum working pressure ( MWP ) of the vessel] shall not exceed 12 bar .
[Each emergency stop device described in 4.2.1] shall be red .
[The clearance between the guard and the blade ( see Figure 3 ) at full speed] shall be 5 mm .
[All pipes of class B with a bore above 50 mm] shall be tested twice .
[The residual current device ( RCD ) in the supply circuit] shall trip within 30 ms .
[Records of the inspections required by Annex C] shall be kept for 5 years .
[The temperature of any surface within 2.5 m of the outlet] shall remain below 60 degrees .
[Valves , flanges and gaskets for use above 200 kPa] shall carry a mark .
[The operator 's manual for type 2 machines] shall list the spare parts .
[Any change to the control software ( version 3.1 or later ) of the unit] shall be logged .""",
    "reported speech": """\
The bridge will reopen in May , [the council] said .
" Nobody warned us , " [a resident] told the inquiry on Monday .
Prices have doubled since the spring , [traders] say .
We never saw the letter , " [she] added .
" It was far too late , " [the captain of the ferry] admitted .
The vaccine protects older people too , [the study] found .
" I want to go home , " [he] said quietly .
Most of the damage can be repaired , [engineers] believe .
" They left at dawn , " [Maria] explained in a letter .
The talks had failed , [officials] said on Friday .""",
    "an opening clause without a verb": """\
If so , [the old pump] must be replaced .
If not , [the test] has failed .
If necessary , [a second coat] may be applied .
If in doubt , [you] should ring the office .
If possible [we] use local wood .
If so [the fault] is in the cable .
When ready , [the light] turns green .
Although small , [the engine] is powerful .
While there , [she] met her husband .
Wherever possible [they] travel by train .""",
    "a fragment": """\
A long , cold night in the hills .
The house where she was born .
Because nobody asked .
Three cups of tea and a biscuit .
Tools needed for the repair
Not a word from anyone .
What a dreadful morning !
Something about the way he walked .
Changes to the cooling system
Down by the river , near the old mill .""",
}


@pytest.mark.parametrize("kind", KINDS)
def test_it_gets_most_sentences_of_a_hard_kind(english, kind):
    lines = KINDS[kind].splitlines()
    parses = english.parse([line.replace("[", "").replace("]", "").split() for line in lines])
    found = []
    for parse in parses:
        words = list(parse.words)
        if parse.subject:
            words[parse.subject[0]] = "[" + words[parse.subject[0]]
            words[parse.subject[1] - 1] += "]"
        found.append(" ".join(words))
    wrong = [ours for ours, line in zip(found, lines, strict=True) if ours != line]
    assert len(wrong) <= (2 if "participle" in kind else 1), wrong
