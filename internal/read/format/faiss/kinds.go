package faiss

import "fmt"

// className returns the class of FAISS that a four-letter code stands for, or "".
// The codes are those of write_index in faiss/impl/index_write.cpp.
func className(code string) string {
	return map[string]string{
		"IxFI": "IndexFlatIP", "IxF2": "IndexFlatL2", "IxFl": "IndexFlat",
		"IvFl": "IndexIVFFlat of an early version", "IvPQ": "IndexIVFPQ", "IxPQ": "IndexPQ", "IxPo": "IndexPQ",
		"IxMp": "IndexIDMap", "IxM2": "IndexIDMap2",
		"IHNf": "IndexHNSWFlat", "IHNs": "IndexHNSWSQ", "IHNp": "IndexHNSWPQ", "IHN2": "IndexHNSW2Level",
		"IHNc": "IndexHNSWCagra", "IHc2": "IndexHNSWCagra", "IHfP": "IndexHNSWFlatPanorama",
		"IwFl": "IndexIVFFlat", "IwFd": "IndexIVFFlatDedup", "IwSq": "IndexIVFScalarQuantizer",
		"IxSQ": "IndexScalarQuantizer", "IxPq": "IndexPQ", "IxHe": "IndexLSH", "IxLa": "IndexLattice",
		"IwPQ": "IndexIVFPQ", "IwQR": "IndexIVFPQR", "IwSh": "IndexIVFSpectralHash", "IwIQ": "IndexIVFIndependentQuantizer",
		"IxRq": "IndexResidualQuantizer", "IxLS": "IndexLocalSearchQuantizer",
		"IxPR": "IndexProductResidualQuantizer", "IxPL": "IndexProductLocalSearchQuantizer",
		"IwRQ": "IndexIVFResidualQuantizer", "IwLS": "IndexIVFLocalSearchQuantizer",
		"IwPR": "IndexIVFProductResidualQuantizer", "IwPL": "IndexIVFProductLocalSearchQuantizer",
		"IPfs": "IndexPQFastScan", "IRfs": "IndexResidualQuantizerFastScan", "ILfs": "IndexLocalSearchQuantizerFastScan",
		"IPRf": "IndexProductResidualQuantizerFastScan", "IPLf": "IndexProductLocalSearchQuantizerFastScan",
		"IwPf": "IndexIVFPQFastScan", "IVRf": "IndexIVFResidualQuantizerFastScan", "IVLf": "IndexIVFLocalSearchQuantizerFastScan",
		"NPRf": "IndexIVFProductResidualQuantizerFastScan", "NPLf": "IndexIVFProductLocalSearchQuantizerFastScan",
		"Ixrq": "IndexRaBitQ", "Iwrq": "IndexIVFRaBitQ", "Ix2L": "Index2Layer",
		"IxPT": "IndexPreTransform", "IxRF": "IndexRefine", "IRMf": "IndexRowwiseMinMax", "IRMh": "IndexRowwiseMinMaxFP16",
		"INSf": "IndexNSGFlat", "INSp": "IndexNSGPQ", "INSs": "IndexNSGSQ", "INNf": "IndexNNDescentFlat",
		"Imiq": "MultiIndexQuantizer", "ImRQ": "ResidualCoarseQuantizer",
		"IBxF": "IndexBinaryFlat", "IBwF": "IndexBinaryIVF", "IBFf": "IndexBinaryFromFloat", "IBHf": "IndexBinaryHNSW",
		"IBMp": "IndexBinaryIDMap", "IBM2": "IndexBinaryIDMap2", "IBHh": "IndexBinaryHash", "IBHm": "IndexBinaryMultiHash",
	}[code]
}

// The values of ScalarQuantizer::QuantizerType that keep a float a dimension.
const (
	quantizerFloat16  = 4
	quantizerBFloat16 = 7
)

func quantizerName(kind uint32) string {
	names := []string{"QT_8bit", "QT_4bit", "QT_8bit_uniform", "QT_4bit_uniform", "QT_fp16", "QT_8bit_direct", "QT_6bit", "QT_bf16", "QT_8bit_direct_signed"}
	if kind < uint32(len(names)) {
		return names[kind]
	}
	return fmt.Sprintf("quantizer type %d", kind)
}

func notRead(kind string) error {
	return fmt.Errorf("a FAISS %s is not read, only Flat, IDMap, HNSW and IVF-Flat indexes and their float16 forms, "+
		"which keep the vectors themselves; give the vectors that the index was built from", kind)
}
