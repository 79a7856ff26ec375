import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from audition.runtime import Product


@settings(max_examples=10)
@given(st.integers(0, 2**32 - 1), st.integers(128, 400), st.integers(1, 70))
def test_eight_bits_come_close_whatever_the_scale_of_a_row_or_a_column(seed, inputs, outputs):
    rng = np.random.default_rng(seed)
    row_scales, column_scales = 10 ** rng.uniform(-3, 3, (6, 1)), 10 ** rng.uniform(-3, 3, outputs)
    rows, matrix = rng.uniform(-1, 1, (6, inputs)), rng.uniform(-1, 1, (inputs, outputs))
    product = Product(matrix * column_scales)
    together = product(rows * row_scales)
    np.testing.assert_allclose(together / row_scales / column_scales, rows @ matrix, atol=0.01 * np.sqrt(inputs))
    np.testing.assert_allclose(product((rows * row_scales)[:1]), together[:1], rtol=1e-5)


def test_the_largest_values_do_not_overflow_and_zeros_stay_zeros():
    rows = np.array([[1.0] * 256, [0.0] * 256])
    np.testing.assert_allclose(Product(np.ones((256, 4)))(rows), [[256] * 4, [0] * 4], rtol=1e-4)


def test_a_kept_graph_is_used_only_if_it_is_whole_and_of_the_same_matrix(tmp_path, monkeypatch):
    def kept(matrix):
        product = Product(matrix, exact=True)
        product.keep_in(tmp_path / "graphs")
        return product(np.ones((1, 2))).tolist()

    assert (kept(np.eye(2)), kept(2 * np.eye(2))) == ([[1, 1]], [[2, 2]])
    [file] = (tmp_path / "graphs").iterdir()
    file.write_bytes(file.read_bytes()[:-9])
    assert kept(2 * np.eye(2)) == [[2, 2]]
    monkeypatch.delattr("audition.quantising.parsed")
    assert kept(2 * np.eye(2)) == [[2, 2]]
