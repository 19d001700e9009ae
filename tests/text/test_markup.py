import html
import random
import re
import subprocess
import sys

import pytest

from coref_g2gt.formats.labelled_text import segment_with_labels
from coref_g2gt.text.raw_text import segment_raw_text

WORDS = ["Ana", "kettle", "she", "caf\u00e9", "\u674e\u96f7", "\U0001f389", "na\u00efve"]
ENCODED_WORDS = ["caf&eacute;", "&#65;na", "&#x1F389;", "&amp;", "&lt;"]
HTML_WRAPPERS = ["{}", "<b>{}</b>", "<a href='/it?a=1&b=2' title=\"a > it\">{}</a>", "<!-- it -->{}"]
MARKDOWN_WRAPPERS = [*HTML_WRAPPERS[:3], "*{}*", "**{}**", "[{}](http://a.org/it 'it')", "~~{}~~"]
HTML_NOISE = ["<code>it</code>", "<img alt='it'>", "https://a.org/it", "<script>it < 1</script>"]
MARKDOWN_NOISE = [*HTML_NOISE[:3], "`it`", "![it](it.png)", "<https://a.org/it>", "$it$"]
# Each block has a first prefix, a line separator (None for one line) and a suffix.
HTML_BLOCKS = [
    ("<p>", "\n\n", "</p>"),
    ("<h1>", "<br>", "</h1><style>it {}</style>"),
    ("<ul><li>", "\n", "</ul><pre>\nit\n</pre>"),
    ("<table><tr><td>", "&nbsp;", "</td></tr></table>"),
]
MARKDOWN_BLOCKS = [
    ("", "\n", ""),
    ("## ", None, " {#it}"),
    ("> ", "\n> ", "\n>\n>     it"),
    ("> > ", "\n> > ", "\n> > ```\n> > it\n> > ```"),
    ("> - ", "\n>   ", ""),
    ("1.\t", "  \n\t", "\n\n[it]: http://a.org"),
    ("| ", None, " |\n|---|"),
    ("~~~\nit\n~~~\n", "\\\n", ""),
]


def get_sentences(source, markup):
    document, _ = segment_with_labels(source, [], markup=markup)
    return [" ".join(sentence) for sentence in document.sentences]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("---\ntitle: It\n---\n# Ana\nShe sang", ["Ana", "She sang"]),
        ("\ufeff+++\r\nit = 1\r\n+++\r\nAna", ["Ana"]),
        ("---\nAna sang.\n\n---\nnote: it\n---\n", ["Ana sang .", "note : it"]),
        ("- Ana\n- [x] Tom\n  - Lea\n\n1. Mia", ["Ana", "Tom", "Lea", "Mia"]),
        ("| a | b |\n|---|---|\n| Ana | She `it` |", ["a", "b", "Ana", "She"]),
        ("Ana\n\n    it\n\n```\nit\n", ["Ana"]),
        ("Ana\rsang\r\r    it\r", ["Ana sang"]),
        ("> [!NOTE]\n> Ana\n> > sang\nloudly", ["Ana", "sang loudly"]),
        ("See [it] and [Ana][it].\n\n[it]: http://a.org", ["See and Ana ."]),
        ("Ana[^1] sang.\n\n[^1]: She did.", ["Ana sang .", "She did ."]),
        ("It costs $5 or $10, \\*really\\*", ["It costs $ 5 or $ 10 , * really *"]),
        ("Use the <script> tag\n\nAna sang", ["Use the", "Ana sang"]),
        ("> <div\n> title='it'>Ana\n> <!-- it\n> -->sang</div>", ["Ana sang"]),
        ("> Ana <a\n> title='it'>sang</a>", ["Ana sang"]),
        ("<div><pre>\n\nit\n\n</pre></div>\n\nAna", ["Ana"]),
        ("Run `a`. It ends\ud800", ["Run .", "It ends \ufffd"]),
    ],
)
def test_markdown_sentences(source, expected):
    assert get_sentences(source, "markdown") == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<p>Ana sang.</p><p>She bowed.</p>", ["Ana sang .", "She bowed ."]),
        ("<!DOCTYPE html><title>Ana</title><meta content='it'><h1>Tom</h1>Lea", ["Ana", "Tom", "Lea"]),
        ("<span>T</span>he <b>Ana</b>&rsquo;s AT&T &copy", ["The Ana \u2019s AT&T \u00a9"]),
        ("<script>a = '<p>it</p>'</script><svg><svg></svg><text>it</text></svg>Ana", ["Ana"]),
        ("Ana<br>sang<br><br>She<sup>1</sup> bowed", ["Ana sang", "She 1 bowed"]),
        ("<li>Run <code>it<li>Ana", ["Run", "Ana"]),
        ("1 < 2 <!-- it", ["1 < 2"]),
        ("Ana <a title='&#" + "1" * 5000 + ";'>sang", ["Ana sang"]),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_html_sentences(source, expected):
    assert get_sentences(source, "html") == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("It works\n```python\nfor it in x:\n```\nIt ends", ["It works", "It ends"]),
        ("Ana\r\n> ````\r\n> ```\r\n> it\r\n> ````\r\nTom", ["Ana", "Tom"]),
        ("Try: ```js\nit\n```\nAna\n```\nit", ["Try :", "Ana"]),
        ("Run ```it```\nAna sang", ["Run Ana sang"]),
        ("Ana\n\n~~~\nit\n~~~\nTom", ["Ana", "Tom"]),
        ("Ana\n\n~~~\n\nTom\n\n~~~\n\nLea", ["Ana", "~~~", "Tom", "~~~", "Lea"]),
        ("See https://a.org/it_(x)?it=1. Or (www.a.org/it), `it`.", ["See .", "Or ( ) , ."]),
        ("`Go,' he said, `now.'", ["` Go , ' he said , ` now . '"]),
        ("# Ana\n    sang &amp;", ["# Ana sang & amp ;"]),
    ],
)
def test_plain_text_sentences(source, expected):
    assert get_sentences(source, None) == expected


def generate_source(rng, blocks, wrappers, noise):
    """Return a source, the range of each prose word in it, and the index of each block's first word."""
    source, offsets, sentence_starts, newline = "", [], [], rng.choice(["\n", "\r\n"])
    for prefix, line_separator, suffix in rng.choices(blocks, k=6):
        source += prefix.replace("\n", newline)
        sentence_starts.append(len(offsets))
        for index in range(rng.randint(1, 6)):
            if index:
                source += rng.choice([" ", f" {rng.choice(noise)} "])
                source += rng.choice(["", "", "<i></i>" + (line_separator or "").replace("\n", newline)])
            word = rng.choice(WORDS + ENCODED_WORDS)
            is_alphabetic = word.isalpha()  # Markdown's emphasis depends on adjacent punctuation.
            before, after = (rng.choice(wrappers) if is_alphabetic else "{}").split("{}")
            offsets.append((len(source + before), len(source + before + word)))
            source += before + word + after
        source += f"{suffix}\n\n<hr>\n\n".replace("\n", newline)
    return source, offsets, sentence_starts


@pytest.mark.parametrize(
    ("markup", "grammar"),
    [
        ("markdown", (MARKDOWN_BLOCKS, MARKDOWN_WRAPPERS, MARKDOWN_NOISE)),
        ("html", (HTML_BLOCKS, HTML_WRAPPERS, HTML_NOISE)),
    ],
)
def test_offsets_match_generated_source(markup, grammar):
    for seed in range(200):
        source, offsets, sentence_starts = generate_source(random.Random(seed), *grammar)
        document, _ = segment_with_labels(source, [], markup=markup)
        assert document.offsets == offsets, source
        assert document.words == [html.unescape(source[start:end]) for start, end in offsets]
        assert document.sentence_starts == sentence_starts, source


@pytest.mark.parametrize("markup", ["markdown", "html", None])
def test_offsets_are_ordered_in_malformed_source(markup):
    tokens = [
        *"\n\n\r\t  ><[]()*_`|\\&$#-:\0\u00e9\ud800",
        *"Ana it. ``` ~~~ <b> </b> <code> </code> <pre> <div> <!-- --> &amp; &#0; &fjlig; [^a] |-|".split(),  # noqa: SIM905
        *("\r\n", "\n> ", "\n- ", "http://a", "\nTom: I ", "\nLea: ", "00:01.000 --> 00:02.000\n", "<v A>"),
    ]
    for seed in range(1000):
        rng = random.Random(seed)
        source = rng.choice(["", "WEBVTT\n\n"]) + "".join(rng.choices(tokens, k=30))
        document, placeholders = segment_raw_text(source, markup=markup)
        boundaries = [0, *(offset for char_range in document.offsets for offset in char_range), len(source)]
        assert boundaries == sorted(boundaries), source
        for index, (start, end) in enumerate(document.offsets):
            if index not in placeholders and re.fullmatch(r"[\w.]+", source[start:end]):
                assert document.words[index] == source[start:end], source


def test_labelled_url_and_code_remain_words():
    source = "Open https://a.org/b or `make`, not https://c.org. It works."
    document, clusters = segment_with_labels(source, [[(5, 20), (51, 53)], [(25, 29)]])
    assert [[document.words[start] for start, _ in spans] for spans in clusters] == [
        ["https://a.org/b", "It"],
        ["make"],
    ]
    assert "https://c.org" not in document.words


def test_character_ranges_refer_to_markup_source():
    source = "<p>A&amp;B <i>won</i>. <b>It</b> grew.</p>"
    document, clusters = segment_with_labels(source, [[(3, 10), (26, 28)]], markup="html")
    assert [document.words[start : end + 1] for start, end in clusters[0]] == [["A&B"], ["It"]]


def test_parsers_are_imported_lazily():
    program = "import sys, coref_g2gt.request; print({'pyromark', 'html.parser'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
