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

func notRead(kind string) error {
	return fmt.Errorf("a FAISS %s is not read; give the vectors that it was built from, and to measure its recall give what it returns to verify search as --results", kind)
}
