package codec

import (
	"encoding/binary"
	"math"
	"reflect"
)

// Decode fills in the zero value that value points to. It allocates little more than room bytes.
func Decode(data []byte, value any, room int64) error {
	d := decoder{data: data, room: uint64(max(0, room))}
	if d.value(reflect.ValueOf(value).Elem()); d.failed || len(d.data) > 0 {
		return ErrDamaged
	}
	return nil
}

type decoder struct {
	data   []byte
	room   uint64
	failed bool
}

func (d *decoder) unsigned() uint64 {
	number, size := binary.Uvarint(d.data)
	if size <= 0 {
		d.failed, d.data = true, nil
		return 0
	}
	d.data = d.data[size:]
	return number
}

// afford takes room for count elements.
func (d *decoder) afford(count uint64, size uintptr) bool {
	if count > d.room/uint64(max(size, 1)) {
		d.failed, d.data = true, nil
		return false
	}
	d.room -= count * uint64(max(size, 1))
	return true
}

func (d *decoder) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if size := d.unsigned(); size <= uint64(len(d.data)) && d.afford(size, 1) {
			v.SetString(string(d.data[:size]))
			d.data = d.data[size:]
		} else {
			d.failed, d.data = true, nil
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanInterface() {
				d.value(field)
			}
		}
	case reflect.Array:
		d.elements(v)
	case reflect.Pointer, reflect.Slice, reflect.Map:
		if count := d.unsigned(); count > 0 {
			d.reference(v, count-1)
		}
	default:
		setNumber(v, unzigzag(d.unsigned()))
	}
}

func (d *decoder) reference(v reflect.Value, count uint64) {
	const mapOverhead = 64
	switch t := v.Type(); {
	case t.Kind() == reflect.Pointer && d.afford(1, t.Elem().Size()):
		v.Set(reflect.New(t.Elem()))
		d.value(v.Elem())
	case t.Kind() == reflect.Slice && d.afford(count, t.Elem().Size()):
		v.Set(reflect.MakeSlice(t, int(count), int(count)))
		d.elements(v)
	case t.Kind() == reflect.Map && d.afford(max(count, 1), t.Key().Size()+t.Elem().Size()+mapOverhead):
		v.Set(reflect.MakeMap(t))
		for ; count > 0 && !d.failed; count-- {
			key, element := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
			d.value(key)
			d.value(element)
			v.SetMapIndex(key, element)
		}
	}
}

func (d *decoder) elements(v reflect.Value) {
	for i := 0; i < v.Len() && !d.failed; i++ {
		d.value(v.Index(i))
	}
}

func setNumber(v reflect.Value, number int64) {
	switch {
	case v.CanInt():
		v.SetInt(number)
	case v.CanUint():
		v.SetUint(uint64(number))
	case v.CanFloat():
		v.SetFloat(math.Float64frombits(uint64(number)))
	default:
		v.SetBool(number != 0)
	}
}

func unzigzag(number uint64) int64 { return int64(number>>1) ^ -int64(number&1) }
