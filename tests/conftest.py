import sys
import types

import pytest
from harness import SAMPLE, read_corpora, read_notebook, tagged
from transformers import AutoTokenizer

pytest.register_assert_rewrite("shown")


@pytest.fixture(scope="session")
def nb():
    """The cells tagged `definitions`, run as a module."""
    module = sys.modules["definitions"] = types.ModuleType("definitions")
    for cell in tagged(read_notebook(), "definitions"):
        exec(cell.source, vars(module))
    return module


@pytest.fixture(scope="session")
def sample():
    return read_corpora(SAMPLE)


@pytest.fixture(scope="session")
def stock_xlmr():
    return AutoTokenizer.from_pretrained("xlm-roberta-base")
