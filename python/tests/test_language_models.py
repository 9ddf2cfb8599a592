"""A sequence gives the same bits however it is laid out, and generation does not compile for every token."""

import gc

import isograd
import pytest
import torch
import torch.nn.functional as F
from isograd import _native
from isograd._graphs import _growing
from isograd._graphs._eager import Operator
from support import assert_same_bits, compiled
from test_manual import FENCE, ROOT

transformers = pytest.importorskip("transformers")
pytest.importorskip("isograd.transformers")

SIZES = {"vocab_size": 50, "hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 4}
LENGTH = 290
LAST = 4


def model_of(kind="mistral", attention="isograd", dtype=torch.float32, **options):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, num_key_value_heads=2, pad_token_id=0, **SIZES, **options)
    return transformers.AutoModelForCausalLM.from_config(config, dtype=dtype, attn_implementation=attention).eval()


def tokens(length):
    return torch.randint(1, 50, (1, length), generator=torch.Generator().manual_seed(length))


def padded_on_the_left(ids, gap):
    mask = F.pad(torch.ones_like(ids), (gap, 0))
    return {"input_ids": F.pad(ids, (gap, 0)), "attention_mask": mask, "position_ids": (mask.cumsum(1) - 1).clamp(0)}


def packed(*sequences):
    positions = torch.cat([torch.arange(each.size(1)) for each in sequences])[None]
    return {"input_ids": torch.cat(sequences, 1), "position_ids": positions, "use_cache": False}


def decoding(model, cache, input_ids, attention_mask, position_ids, steps=LAST):
    start = 0
    for end in range(input_ids.size(1) - steps, input_ids.size(1) + 1):
        given = input_ids[:, start:end], attention_mask[:, :end], position_ids[:, start:end]
        logits = model(*(each.contiguous() for each in given), cache=cache).logits
        if start:
            yield logits
        start = end


@pytest.mark.parametrize(
    ("dtype", "length", "window"),
    [(torch.float32, LENGTH, None), (torch.bfloat16, LENGTH, 40), (torch.float32, 1060, 70)],
)
@isograd.exact()
@torch.no_grad()
def test_every_layout_gives_the_bits_of_plain_attention(dtype, length, window):
    ids = tokens(length)
    expected = model_of(attention="sdpa", dtype=dtype, sliding_window=window)(ids).logits
    model = model_of(dtype=dtype, sliding_window=window)
    left = padded_on_the_left(ids, 37)
    assert_same_bits(model(ids).logits, expected)
    assert_same_bits(model(**left).logits[:, 37:], expected)
    assert_same_bits(model(**packed(tokens(5), tokens(70), ids, tokens(33))).logits[:, 75:-33], expected)
    for cache in (transformers.DynamicCache(config=model.config), transformers.StaticCache(model.config, 2 * length)):
        assert_same_bits(torch.cat([*decoding(model, cache, **left)], 1), expected[:, -LAST:])


@isograd.exact()
@torch.no_grad()
def test_padding_is_never_read():
    model, ids = model_of(), tokens(20)
    model.get_input_embeddings().weight[0] = torch.nan
    assert_same_bits(model(**padded_on_the_left(ids, 9)).logits[:, 9:], model(ids).logits)


def gradient(model, run, **inputs):
    """Of the embedded tokens, which unlike a weight's is no sum over the layout."""
    embedded = model.get_input_embeddings()(inputs.pop("input_ids")).detach().requires_grad_()
    torch.manual_seed(1)
    return torch.autograd.grad(run(inputs_embeds=embedded, **inputs).logits.square().sum(), embedded)[0]


@isograd.exact()
def test_gradients_with_dropout_are_those_of_plain_attention_eager_and_compiled():
    plain, model = (model_of("llama", each, attention_dropout=0.25).train() for each in ("sdpa", "isograd"))
    inputs = {"input_ids": tokens(LENGTH), "use_cache": False}
    expected = gradient(plain, plain, **inputs)
    assert_same_bits(gradient(model, model, **inputs), expected)
    assert_same_bits(gradient(model, compiled(model, fullgraph=True), **inputs), expected)


@isograd.exact()
def test_packed_sequences_get_their_own_gradients():
    model, parts = model_of(sliding_window=50), [tokens(9), tokens(LENGTH), tokens(64)]
    expected = torch.cat([gradient(model, model, input_ids=each) for each in parts], 1)
    actual = gradient(model, model, **packed(*parts))
    torch.testing.assert_close(actual, expected)
    assert_same_bits(gradient(model, compiled(model, fullgraph=True), **packed(*parts)), actual)


@pytest.mark.parametrize("attention", ["sdpa", "isograd"])
@pytest.mark.parametrize("is_compiled", [False, True])
@pytest.mark.parametrize(("batch", "window"), [(1, None), (2, None), (1, 12)])
@isograd.exact()
@torch.no_grad()
def test_a_growing_cache_keeps_the_bits_and_stops_compiling(attention, is_compiled, batch, window, monkeypatch):
    functions = {
        function for each in gc.get_objects() if type(each) is Operator for function, _ in each._functions.values()
    }
    prepare = _native.prepare

    def prepare_and_keep(description):
        functions.add(function := prepare(description))
        return function

    monkeypatch.setattr(_native, "prepare", prepare_and_keep)
    _growing._calls_to_pad.clear()
    model, ids, steps = model_of("mistral", attention, sliding_window=window), tokens(40 * batch).view(batch, 40), 14
    run = compiled(model) if is_compiled else model
    logits, compiles = [], []
    cache = transformers.DynamicCache(config=model.config)
    for step in decoding(run, cache, **padded_on_the_left(ids, 0), steps=steps):
        logits.append(step)
        compiles.append(sum(map(_native.compile_count, functions)))
    is_exact = window is None or attention == "isograd"  # Plain attention's keys move as the cache slides.
    (assert_same_bits if is_exact else torch.testing.assert_close)(torch.cat(logits, 1), model(ids).logits[:, -steps:])
    assert 0 < compiles[3] == compiles[-1]


def test_only_a_small_cache_that_grows_is_padded():
    def added(queries, keys, batch=1):
        query, key = (torch.empty(batch, 4, length, 32) for length in (queries, keys))
        return _growing._keys_to_add(query, key, key)

    _growing._calls_to_pad.clear()
    assert [added(length, length) for length in (8, 9, 10)] == [0, 0, 0]
    assert [added(1, keys, batch=400) for keys in (8, 9, 10)] == [0, 0, 0]
    assert [added(1, keys) for keys in (100, 101, 102)] == [0, 155, 154]
    assert [added(1, 102) for _ in range(300)][-1] == 0


@isograd.exact()
def test_generate_agrees_between_caches():
    model = model_of(sliding_window=8)
    prompts = padded_on_the_left(tokens(12), 3)
    del prompts["position_ids"]
    options = {"max_new_tokens": 5, "do_sample": False, "output_logits": True, "return_dict_in_generate": True}
    static = model.generate(**prompts, **options, cache_implementation="static", disable_compile=True)
    assert_same_bits(static.logits, model.generate(tokens(12), **options).logits)


def test_what_it_lacks_is_refused():
    ids = tokens(6)
    with pytest.raises(NotImplementedError, match="softcap"):
        model_of("gemma2", head_dim=8)(ids)
    with pytest.raises(NotImplementedError, match="a mask of queries by keys"):
        model_of()(ids, attention_mask=torch.ones(1, 1, 6, 6, dtype=torch.bool))
    for kind in ("openai-gpt", "bloom"):
        with pytest.raises(NotImplementedError, match="computes its attention by itself"):
            model_of(kind)
    config = model_of("llama", attention_chunk_size=4).config
    with pytest.raises(NotImplementedError, match="chunked attention"):
        transformers.masking_utils.create_chunked_causal_mask(
            config, torch.zeros(1, 7, 1), None, None, packed(ids, tokens(1))["position_ids"]
        )


def test_positions_that_do_not_fit_are_an_error():
    x, ends = torch.ones(1, 1, 3, 2), torch.zeros(1, 3, dtype=torch.int64)
    for positions in ([0, 1, 3], [0, 1, 1]):
        with pytest.raises(RuntimeError, match="is repeated, or does not fit"):
            torch.ops.isograd.sequence_attention(x, x, x, torch.tensor([positions]), ends, ends, "padded", 0.0, None)


def test_the_example_in_the_manual_runs():
    (_, script), *_ = FENCE.findall((ROOT / "docs/language-models.md").read_text())
    exec(script, {"__name__": "__main__"})
