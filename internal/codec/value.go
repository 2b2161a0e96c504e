// Package codec stores Go values compactly, by their types. Only the build that wrote them can read
// them back, so it suits a cache and needs no change when a type does. Any input is safe to decode.
package codec

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"reflect"
	"slices"
)

// ErrDamaged is the only error of decoding.
var ErrDamaged = errors.New("the stored value is damaged")

// Append encodes what value points to. It leaves out unexported fields. Maps need keys of one basic type.
func Append(data []byte, value any) []byte { return appendValue(data, reflect.ValueOf(value).Elem()) }

func appendValue(data []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.String:
		return append(binary.AppendUvarint(data, uint64(v.Len())), v.String()...)
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanInterface() {
				data = appendValue(data, field)
			}
		}
		return data
	case reflect.Array:
		return appendElements(data, v)
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return appendReference(data, v)
	}
	return binary.AppendVarint(data, numberOf(v))
}

// appendReference starts with 0 for nil, or else one more than the number of elements.
func appendReference(data []byte, v reflect.Value) []byte {
	if v.IsNil() {
		return append(data, 0)
	} else if v.Kind() == reflect.Pointer {
		return appendValue(append(data, 2), v.Elem())
	}
	if data = binary.AppendUvarint(data, uint64(v.Len())+1); v.Kind() == reflect.Slice {
		return appendElements(data, v)
	}
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int {
		return cmp.Compare(string(appendValue(nil, a)), string(appendValue(nil, b)))
	})
	for _, key := range keys {
		data = appendValue(appendValue(data, key), v.MapIndex(key))
	}
	return data
}

func appendElements(data []byte, v reflect.Value) []byte {
	for i := range v.Len() {
		data = appendValue(data, v.Index(i))
	}
	return data
}

func numberOf(v reflect.Value) int64 {
	switch {
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return int64(v.Uint())
	case v.CanFloat():
		return int64(math.Float64bits(v.Float()))
	case v.Bool():
		return 1
	}
	return 0
}
