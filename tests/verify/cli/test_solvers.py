from decimal import Decimal

import pytest

KNOWN = [
    ("channel --prior gauss-bernoulli:0.1 --snr 1000", "mmse", "0.0001329777777334494713651465"),
    ("solve --prior bernoulli:0.02 --order 2 --noise 0.0008", "mmse", "0.00005074239853096995760932306"),
    ("thresholds --prior gaussian --order 3", "information", "8.734660443714068752415768"),
    ("critical --prior community", "parameter", "0.2113248654051871177454256"),
]


def number(rankone, command, key, *flags):
    result = rankone(*command.split(), "--json", *flags)
    assert result.status == 0, result
    value = result.json[key]
    return value[0] if isinstance(value, list) else value


@pytest.mark.parametrize(("command", "key", "known"), KNOWN)
def test_json_in_each_arithmetic(rankone, command, key, known):
    assert number(rankone, command, key) == pytest.approx(float(known), rel=1e-12)
    assert Decimal(number(rankone, command, key, "--digits", 20)) == Decimal(f"{Decimal(known):.19e}")
    ball = number(rankone, command, key, "--digits", 12, "--certify")
    assert abs(Decimal(ball["mid"]) - Decimal(known)) <= Decimal(ball["rad"]) <= Decimal(known) / 10**11


def test_solve_lists_every_fixed_point(rankone):
    answer = rankone("solve", "--prior", "rademacher", "--order", 4, "--snr", 40, "--json").json
    assert (answer["phase"], answer["up_to_sign"], answer["amp_overlap"]) == ("hard", True, 0)
    assert [point["stable"] for point in answer["fixed_points"]] == [True, False, True]
    assert answer["mutual_information"] == min(point["potential"] for point in answer["fixed_points"])


def test_the_sign_caveat_is_printed_where_it_holds(rankone):
    notes = [rankone("solve", "--prior", "rademacher", "--order", order, "--snr", 9).out for order in (2, 3)]
    assert ["global sign" in note for note in notes] == [True, False]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("channel --prior gauss --snr 1", "did you mean gaussian"),
        ("channel --prior gaussian --snr -1", "negative"),
        ("channel --prior gaussian --snr nan", "finite"),
        ("channel --prior gaussian --snr 1 --digits 0", "digits"),
        ("channel --prior gaussian --snr 1 --digits 1000000000", "digits"),
        ("solve --prior gaussian", "either the snr or the noise"),
        ("solve --prior gaussian --snr 1 --noise 1", "either the snr or the noise"),
        ("solve --prior gaussian --noise 0", "positive"),
        ("thresholds --prior gaussian --order 1", "order"),
        ("thresholds --prior gaussian --alpha 1", "activation"),
        ("thresholds --prior gaussian --activation sign", "alpha"),
        ("thresholds --prior gaussian --activation sign --alpha -1", "negative"),
        ("critical --prior bernoulli --between 0.1", "LOW:HIGH"),
    ],
)
def test_bad_input_gets_one_line(refused, command, cause):
    assert cause in refused(*command.split())
