package sql

import (
	"strings"
	"sync"
)

// A vocabulary holds the words of PostgreSQL, MySQL, SQLite and SQL Server that a query is judged by.
type vocabulary struct {
	writes   map[string]bool // never part of a read-only statement
	commands map[string]bool // begin a statement, but are also ordinary names
	locks    map[string]bool // table hints
	leaders  map[string]bool // reserved words that cannot end a statement
	explain  map[string]bool // may stand between EXPLAIN and its statement
	syntax   map[string]bool // keywords and types that may stand before a parenthesis
	rows     map[string]bool // functions that return rows of several columns

	inspections map[string]bool // pragmas that only read, whatever their argument
	settings    map[string]bool // pragmas that only read if they have none
}

var words = sync.OnceValue(func() *vocabulary {
	return &vocabulary{
		writes: setOf(`insert update delete into drop create alter truncate grant revoke exec execute declare procedure
			waitfor dbcc reconfigure raiserror setuser writetext updatetext`),
		commands: setOf(`merge set use shutdown kill backup restore begin commit rollback save print checkpoint deny goto while if
			return open close deallocate bulk revert readtext trigger add conversation throw call copy vacuum pragma attach
			detach reindex unlock load rename refresh notify listen prepare flush reset handler install dump go`),
		locks:   setOf(`updlock xlock tablock tablockx holdlock serializable repeatableread`),
		leaders: setOf(`select distinct from where and or not by on as join having case when then else between like in is`),
		explain: setOf(`analyze analyse verbose query plan extended format json text yaml xml tree costs buffers timing summary
			true false on off = , )`),
		syntax: setOf(`select from where and or not in exists any all some as on using join lateral values union intersect except
			minus distinct by having case when then else between like ilike is to over filter group within partition window limit
			offset top with materialized rollup cube sets row rows range array apply pivot unpivot for zone interval both leading
			trailing first next explain index key option tablesample repeatable against escape div xor rlike
			qualify columns decimal dec numeric number varchar nvarchar varchar2 character varying binary varbinary bit float double
			int integer bigint datetime2 datetimeoffset timestamptz vector`),
		rows: setOf(`json_each jsonb_each json_each_text jsonb_each_text json_tree json_table openjson json_to_record jsonb_to_record
			json_to_recordset jsonb_to_recordset`),
		inspections: setOf(`table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list foreign_key_check
			integrity_check quick_check`),
		settings: setOf(`database_list collation_list function_list module_list pragma_list compile_options application_id user_version
			schema_version data_version encoding foreign_keys journal_mode synchronous auto_vacuum cache_size page_count page_size
			freelist_count`),
	}
})

func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
