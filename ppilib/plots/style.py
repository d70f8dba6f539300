"""One look for every figure."""

import re
import zlib

# Okabe and Ito's colours, which stay apart under the common forms of colour blindness.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#000000")
GREY = "#999999"

# There are more methods than safe colours. Those compared most often take PALETTE, and the rest
# Paul Tol's muted scheme. Where many meet, tell them apart by position or marker too.
_METHOD_COLORS = {
    "cocomplex": PALETTE[5],
    "bgca_bp": PALETTE[0],
    "bgca": PALETTE[4],
    "mcl": PALETTE[1],
    "clusterone": PALETTE[2],
    "mcode": PALETTE[3],
    "cfinder": "#999933",
    "rrw": "#DDCC77",
    "coach": "#44AA99",
    "codec_w1": "#CC6677",
    "codec": "#882255",
    "abc_ifc": "#332288",
    "ifc": "#AA4499",
    "fcm": "#88CCEE",
    "random": GREY,
    "printed": PALETTE[7],
}


def color_of(method: str) -> str:
    """A method's colour, the same in every figure.

    Case, punctuation and a trailing remark do not matter: `"MCL, inflation 3"` is `"mcl"`.
    Any other label gets a colour of PALETTE that depends on its text alone.

    Args:
        method: The method's name, or a label that starts with it.

    Returns:
        The colour, as `#RRGGBB`.

    Example:
        >>> ppilib.plots.color_of("MCL, inflation 3")
        '#E69F00'
    """
    key = re.sub(r"[\W_]+", "_", method.lower()) + "_"
    named = (color for name, color in _METHOD_COLORS.items() if key.startswith(name + "_"))
    return next(named, PALETTE[zlib.crc32(key.encode()) % len(PALETTE)])


def use_style() -> None:
    """Apply the shared seaborn theme to the figures that follow.

    Example:
        >>> ppilib.plots.use_style()
    """
    import seaborn as sns

    settings = {
        "figure.figsize": (7, 4),
        "figure.dpi": 90,
        "figure.constrained_layout.use": True,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "grid.color": "#EBEBEB",
        "legend.frameon": False,
    }
    sns.set_theme(
        style="whitegrid", palette=PALETTE, font="DejaVu Sans", font_scale=0.9, rc=settings
    )
