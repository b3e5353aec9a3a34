package result

import "fmt"

// Count returns n with a noun that takes an "s" in the plural.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// examples names the first few items, and fewer if their names are long.
func examples[T any](items []T, name func(T) string) string {
	const few, room = 3, 60
	list := name(items[0])
	for i, item := range items[1:] {
		if i+1 == few || len(list)+len(name(item)) > room {
			return list + ", …"
		}
		list += ", " + name(item)
	}
	return list
}
