package codec

import "unsafe"

type integer interface{ int8 | int16 | int32 | int64 }

// gather reads the field of each of the records that start at first, as a signed integer of its size.
func (f field) gather(numbers []int64, first unsafe.Pointer, stride uintptr) {
	[...]func([]int64, unsafe.Pointer, uintptr){1: load[int8], 2: load[int16], 4: load[int32], 8: load[int64]}[f.size](
		numbers, unsafe.Add(first, f.offset), stride)
}

// scatter is the reverse of gather.
func (f field) scatter(numbers []int64, first unsafe.Pointer, stride uintptr) {
	for i := 0; f.isBool && i < len(numbers); i++ {
		numbers[i] &= 1
	}
	[...]func([]int64, unsafe.Pointer, uintptr){1: store[int8], 2: store[int16], 4: store[int32], 8: store[int64]}[f.size](
		numbers, unsafe.Add(first, f.offset), stride)
}

func load[N integer](numbers []int64, first unsafe.Pointer, stride uintptr) {
	for i := range numbers {
		numbers[i] = int64(*(*N)(unsafe.Add(first, uintptr(i)*stride)))
	}
}

func store[N integer](numbers []int64, first unsafe.Pointer, stride uintptr) {
	for i, number := range numbers {
		*(*N)(unsafe.Add(first, uintptr(i)*stride)) = N(number)
	}
}
