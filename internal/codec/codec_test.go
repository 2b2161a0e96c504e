package codec

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

type record struct {
	Time  int64
	Args  [2]uint64
	Small struct {
		Kind uint8
		ID   int32
	}
	Flag bool
	Wide int16
}

type value struct {
	Text    string
	Share   float32
	Records []record
	Next    *record
	ByID    map[int][]string
}

func TestValuesComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want, got := rapid.Make[value]().Draw(t, "value"), value{}
		data := Append(nil, &want)
		if err := Decode(data, &got, 1<<24); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v (%v)", got, err)
		}
		if Decode(data[:len(data)-1], new(value), 1<<24) == nil {
			t.Fatal("a cut goes unnoticed")
		}
	})
}

func TestDecodingKeepsToItsRoom(t *testing.T) {
	if Decode(binary.AppendUvarint(nil, 1<<50), new([]record), 1<<20) == nil {
		t.Error("a huge list is believed")
	}
	data := Append(nil, &[][]byte{bytes.Repeat([]byte{1}, 600), bytes.Repeat([]byte{1}, 600)})
	if Decode(data, new([][]byte), 1000) == nil || Decode(data, new([][]byte), 2000) != nil {
		t.Error("the room is not shared among the parts")
	}
}
