"""The templates and word lists of the synthetic documents. `template_renderer` defines the syntax."""

import re

from scripts.default_model.template_renderer import split_options

ONE_PERSON_CLAUSES = split_options("""
    As started [a shop] | As swims on [Sundays] | As leaves at [six] | As won [a prize] in [March]
    | As moved to [a village] | As gave [a speech] | As never eats [meat] | As sang while As cooked
    | As smiled
    | As was hungry | As went [home] | As had to wait | As lost [Ap ticket] | As changed [Ap mind]
    | As blamed Ar | As missed [the bus] | As felt better | As came back late | [Ap phone] rang | As agreed
    | [nobody] believed Ao | [the news] surprised Ao | As raised [Ap voice] | As introduced Ar | As left early
    | As works in [a hotel] | As finished [Ap lunch] | [Ap plan] failed | As could not sleep
    | As knew [the way] | it was hard for Ao to say no | it seemed that As had forgotten | As asked for [help]
    | As sat down
""")
# The clauses whose verb is the same in the singular and the plural.
NUMBER_NEUTRAL_CLAUSES = [
    c for c in ONE_PERSON_CLAUSES if c.startswith("As") and not re.match(r"As (never )?\w+s\b", c)
]
TWO_PERSON_CLAUSES = split_options("""
    As visited Bo | As waved at Bo | As owed Bo [money] | As spoke to Bo | As borrowed [Bp car]
    | As invited Bo | As ignored Bo | As showed Bo [Ap garden] | As paid Bo | As was angry with Bo
    | As wrote to Bo | As hugged Bo | As saw Bo | As followed Bo | As trusted Bo | As took [Bp advice]
    | As praised Bo | As argued with Bo
""")
COORDINATED_VERB_PHRASES = split_options("""
    wished Bo [luck] | handed Bo [a note] | begged Bo to stay | apologised to Bo | offered Bo [a seat]
    | reminded Bo about [the rent] | walked Bo to [the gate] | questioned Bo | promised to ring Bo
""")
OBJECT_CLAUSES = split_options("""
    As found To | As ordered To | As sold To | As liked To | As dropped To | As was given To | As kept To
    | As picked To up | As looked at To | As paid for To | As brought To from [the market] | As never used To
    | As put To on [the floor] | As left To in [Ap room] | Ts cost [ten pounds] | Ts belonged to Ao
    | Ts had been stolen | Ts looked new | As carried To upstairs
""")
CONTAINER_NOUNS = split_options("pot | jar | box | basket | bowl | bucket | pan | bag | bottle | cup | vase")
CONTAINER_CLAUSES = split_options("""
    As poured [milk] into To | As cooked [rice] in To | As stored [flour] in To | As heated [soup] in To
    | As filled To with [sand] | As keeps [tea] in To
""")
OBJECT_NOUNS = split_options("""
    lamp | bicycle | novel | chair | camera | ring | map | violin | laptop | painting | blanket | clock
    | ticket | hat | parcel | mirror | radio | ladder | scarf | notebook | drum | rug
""")
GENDERED_PHRASES = {
    "she": split_options(
        "the woman | a girl | the queen | my aunt | my mother | my daughter | my wife | the widow"
    ),
    "he": split_options(
        "the man | a boy | the king | my uncle | my father | my son | my brother | the old man"
    ),
}
QUOTED_CLAUSES = split_options("""
    Is was wrong | Is lost [Ip way] | wait for Io | Is have no idea | Is will try | [Ip feet] hurt
    | Is did it Ir | [nobody] told Io | Is want [a refund] | [the door] is open | Is quite agree
""")
QUOTATION_FRAMES = split_options("""
    " {} , " said As | " {} , " As said | As said , " {} . " | " {} ! " cried As | " {} , " As replied
""")
GROUP_NOUNS = split_options(
    "neighbours | twins | tourists | workers | guests | soldiers | farmers | girls | boys"
)
CONNECTIVES = split_options(
    ". | . | . | . | . Then | . Later , | , and | and | , but | because | , so | after | although"
)
UTTERANCES = split_options("""
    As can help Bo | As need [Bp address] | As saw Bo [yesterday] | Bs know Ao | did Bs call Ao | As thank Bo
    | Bs look tired | As have no idea | Bs forgot [Bp gloves] | [Ap train] leaves soon | could Bs wait for Ao
    | As like [Bp idea] | As did it Ar | what do Bs want | Bs must be joking | As will send Bo [the file]
    | As miss Bo | tell Ao about [Bp trip] | As fixed [Bp tap] | Bs owe Ao [nothing] | As agree
""")
ANIMAL_NOUNS = split_options(
    "dog | cat | pony | rabbit | kitten | parrot | goat | hamster | terrier | donkey | lamb"
)
PET_INTRODUCTIONS = split_options(
    "As owns To | As rescued To | As got To for [Ap birthday] | As was left To | As keeps To"
)
PET_CLAUSES = split_options("""
    As brushes To daily | As adores To | Ts follows Ao everywhere | As took To to [the vet] | Ts bit Ao once
    | As gave To [a bath] | Ts likes [carrots] | Ts hurt [Tp leg] | As plays with To | Ts ran away
""")
GENERIC_PHRASES = split_options(
    "somebody | someone | everyone | every {} | each {} | a {} | a {} | the {} | one {}"
)
ORGANISATION_NOUNS = split_options("""
    bank | board | ministry | museum | charity | union | airline | court | agency | school | club | firm
    | panel | government | hospital | university
""")
PUBLICATION_NOUNS = split_options("""
    plan | study | proposal | statement | policy | survey | design | offer | website | timetable | review
    | film | recipe | song | speech | article | poster
""")
PUBLICATION_VERBS = split_options(
    "released | finished | announced | changed | presented | withdrew | defended | has shared"
)
PUBLICATION_CLAUSES = split_options("""
    [nobody] noticed To | Ts took [months] | [experts] praised To | Ts caused [a row] | Ts was too long
    | [many readers] disliked To | [the press] has seen To | Ts will appear in [June] | As is proud of To
    | [staff] say Ts is unfair | As later regretted To
""")
PAIR_VERB_PHRASES = split_options(
    "arrived together | share [a flat] | met in [May] | sat down | had [lunch] | are cousins"
)
