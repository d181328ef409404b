package faiss

import (
	"fmt"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/retrieval/index/engine"
)

// A transform is a step that an IndexPreTransform takes first. Its name is as in index_factory.
type transform struct {
	name  string
	apply engine.Transform
}

const unitNorm = "L2norm"

// transforms reads a chain for vectors of some dimension, and returns the dimension of their images.
func (p *parser) transforms(dims int) (chain []transform, out int) {
	n := p.uint32()
	if n > maxNesting {
		p.fail(fmt.Errorf("this FAISS index has %d transforms, and the limit is %d", n, maxNesting))
	}
	for ; n > 0 && p.err == nil; n-- {
		var t transform
		t, dims = p.transform(dims)
		chain = append(chain, t)
	}
	return chain, dims
}

func (p *parser) transform(dims int) (transform, int) {
	code := p.code()
	name := map[string]string{"VNrm": unitNorm, "LTra": "Linear", "rrot": "RR", "Pcam": "PCA"}[code]
	switch {
	case name == "", name == unitNorm && p.float32() != 2:
		p.fail(notRead(fmt.Sprintf("IndexPreTransform with the transform %q", code)))
	case name == "PCA":
		p.skip(1, 4+4+1+4) // eigen_power, epsilon, random_rotation and balanced_bins
		for range 3 {      // mean, eigenvalues and PCAMat
			p.vector(4)
		}
	}
	var biased bool
	var matrix, bias []float32
	if name != unitNorm {
		biased, matrix, bias = p.uint8() != 0, load[float32](p, p.vector(4)), load[float32](p, p.vector(4))
	}
	in, out := p.int32(), p.int32()
	p.skip(1, 1) // is_trained
	p.fail(limit.Width(out, limit.Dims))
	if in != dims || name == unitNorm && out != in || name != unitNorm && len(matrix) < in*out || biased && len(bias) < out {
		p.damaged("its transform does not fit its %d dimensions", dims)
	}
	if name == unitNorm {
		return transform{name, engine.Unit}, out
	}
	return transform{fmt.Sprint(name, out), func(x []float32) []float32 {
		y := make([]float32, out)
		for i := range y {
			if y[i] = f32.FastDot(x, matrix[i*in:][:in]); biased {
				y[i] += bias[i]
			}
		}
		return y
	}}, out
}
