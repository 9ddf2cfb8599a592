class GraphModule(torch.nn.Module):
    def forward(self, primals_1: "bf16[7, 8][8, 1]cpu", primals_2: "i64[3, 5][5, 1]cpu", primals_3: "bf16[8][1]cpu", primals_4: "bf16[8][1]cpu", primals_5: "bf16[8, 8][8, 1]cpu", primals_6: "bf16[8][1]cpu", primals_7: "i64[][]cpu", primals_8: "bf16[5][1]cpu", primals_9: "bf16[5][1]cpu", primals_10: "bf16[5][1]cpu", primals_11: "bf16[5][1]cpu", primals_12: "bf16[8][1]cpu", primals_13: "bf16[5][1]cpu", primals_14: "bf16[5][1]cpu", primals_15: "i64[3, 8][8, 1]cpu"):
        # File: cases.py:14 in <lambda>, code: go(h,lambda i:F.cross_entropy(m(i),t),torch.randint(0,7,(3,5)),**k)
        embedding: "bf16[3, 5, 8][40, 8, 1]cpu" = torch.ops.aten.embedding.default(primals_1, primals_2);  primals_1 = None
        native_layer_norm = torch.ops.aten.native_layer_norm.default(embedding, [8], primals_3, primals_4, 1e-05)
        getitem: "bf16[3, 5, 8][40, 8, 1]cpu" = native_layer_norm[0]
        getitem_1: "bf16[3, 5, 1][5, 1, 1]cpu" = native_layer_norm[1]
        getitem_2: "bf16[3, 5, 1][5, 1, 1]cpu" = native_layer_norm[2];  native_layer_norm = None
        view: "bf16[15, 8][8, 1]cpu" = torch.ops.aten.view.default(getitem, [15, 8]);  getitem = None
        t: "bf16[8, 8][1, 8]cpu" = torch.ops.aten.t.default(primals_5)
        addmm: "bf16[15, 8][8, 1]cpu" = torch.ops.aten.addmm.default(primals_6, view, t);  primals_6 = t = None
        view_1: "bf16[3, 5, 8][40, 8, 1]cpu" = torch.ops.aten.view.default(addmm, [3, 5, 8]);  addmm = None
        add: "i64[][]cpu" = torch.ops.aten.add.Tensor(primals_7, 1)
        _native_batch_norm_legit_functional = torch.ops.aten._native_batch_norm_legit_functional.default(view_1, primals_10, primals_11, primals_8, primals_9, True, 0.1, 1e-05);  primals_11 = None
        getitem_3: "bf16[3, 5, 8][40, 8, 1]cpu" = _native_batch_norm_legit_functional[0]
        getitem_4: "bf16[5][1]cpu" = _native_batch_norm_legit_functional[1]
        getitem_5: "bf16[5][1]cpu" = _native_batch_norm_legit_functional[2]
        getitem_6: "f32[5][1]cpu" = _native_batch_norm_legit_functional[3]
        getitem_7: "f32[5][1]cpu" = _native_batch_norm_legit_functional[4];  _native_batch_norm_legit_functional = None
        _to_copy: "bf16[5][1]cpu" = torch.ops.aten._to_copy.default(getitem_6, dtype = torch.bfloat16, layout = torch.strided);  getitem_6 = None
        _to_copy_1: "bf16[5][1]cpu" = torch.ops.aten._to_copy.default(getitem_7, dtype = torch.bfloat16, layout = torch.strided);  getitem_7 = None
        gelu: "bf16[3, 5, 8][40, 8, 1]cpu" = torch.ops.aten.gelu.default(getitem_3, approximate = 'tanh')

        # File: functional.py:3012 in rms_norm, code: return torch.rms_norm(input, normalized_shape, weight, eps)
        _to_copy_2: "f32[3, 5, 8][40, 8, 1]cpu" = torch.ops.aten._to_copy.default(gelu, dtype = torch.float32);  gelu = None
        pow_1: "f32[3, 5, 8][40, 8, 1]cpu" = torch.ops.aten.pow.Tensor_Scalar(_to_copy_2, 2)
        mean: "f32[3, 5, 1][5, 1, 1]cpu" = torch.ops.aten.mean.dim(pow_1, [2], True);  pow_1 = None
        add_1: "f32[3, 5, 1][5, 1, 1]cpu" = torch.ops.aten.add.Scalar(mean, 1.1920928955078125e-07);  mean = None
        rsqrt: "f32[3, 5, 1][5, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add_1);  add_1 = None
        mul: "f32[3, 5, 8][40, 8, 1]cpu" = torch.ops.aten.mul.Tensor(_to_copy_2, rsqrt);  _to_copy_2 = None
        mul_1: "f32[3, 5, 8][40, 8, 1]cpu" = torch.ops.aten.mul.Tensor(mul, primals_12);  mul = None
        _to_copy_3: "bf16[3, 5, 8][40, 8, 1]cpu" = torch.ops.aten._to_copy.default(mul_1, dtype = torch.bfloat16, layout = torch.strided, device = device(type='cpu'));  mul_1 = None

        # File: cases.py:14 in <lambda>, code: go(h,lambda i:F.cross_entropy(m(i),t),torch.randint(0,7,(3,5)),**k)
        native_group_norm = torch.ops.aten.native_group_norm.default(_to_copy_3, primals_13, primals_14, 3, 5, 8, 1, 1e-05);  primals_14 = None
        getitem_8: "bf16[3, 5, 8][40, 8, 1]cpu" = native_group_norm[0]
        getitem_9: "bf16[3, 1][1, 1]cpu" = native_group_norm[1]
        getitem_10: "bf16[3, 1][1, 1]cpu" = native_group_norm[2];  native_group_norm = None
        detach_1: "bf16[3, 1][1, 1]cpu" = torch.ops.aten.detach.default(getitem_9);  getitem_9 = None
        detach_2: "bf16[3, 1][1, 1]cpu" = torch.ops.aten.detach.default(getitem_10);  getitem_10 = None
        _log_softmax: "bf16[3, 5, 8][40, 8, 1]cpu" = torch.ops.aten._log_softmax.default(getitem_8, 1, False);  getitem_8 = None
        view_2: "bf16[3, 5, 1, 8][40, 8, 8, 1]cpu" = torch.ops.aten.view.default(_log_softmax, [3, 5, 1, -1])
        view_3: "i64[3, 1, 8][8, 8, 1]cpu" = torch.ops.aten.view.default(primals_15, [3, 1, -1]);  primals_15 = None
        nll_loss2d_forward = torch.ops.aten.nll_loss2d_forward.default(view_2, view_3, None, 1, -100);  view_2 = None
        getitem_11: "bf16[][]cpu" = nll_loss2d_forward[0]
        getitem_12: "bf16[][]cpu" = nll_loss2d_forward[1];  nll_loss2d_forward = None

        # Backward of forward node: File: cases.py:14 in <lambda>, code: go(h,lambda i:F.cross_entropy(m(i),t),torch.randint(0,7,(3,5)),**k)
        detach_5: "bf16[3, 1][1, 1]cpu" = torch.ops.aten.detach.default(detach_1);  detach_1 = None
        detach_6: "bf16[3, 1][1, 1]cpu" = torch.ops.aten.detach.default(detach_2);  detach_2 = None

        # No stacktrace found for following nodes
        copy_: "i64[][]cpu" = torch.ops.aten.copy_.default(primals_7, add);  primals_7 = add = copy_ = None
        copy__1: "bf16[5][1]cpu" = torch.ops.aten.copy_.default(primals_8, _to_copy);  primals_8 = copy__1 = None
        copy__2: "bf16[5][1]cpu" = torch.ops.aten.copy_.default(primals_9, _to_copy_1);  primals_9 = copy__2 = None
        return (getitem_11, primals_2, primals_3, primals_4, primals_5, primals_10, primals_12, primals_13, embedding, getitem_1, getitem_2, view, view_1, getitem_3, getitem_4, getitem_5, _to_copy, _to_copy_1, rsqrt, _to_copy_3, _log_softmax, view_3, getitem_12, detach_5, detach_6)
