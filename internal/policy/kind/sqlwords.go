package kind

import "sync"

// harmlessFunctions compute a value from their arguments, the catalogue, the clock or chance, and do nothing else.
var harmlessFunctions = sync.OnceValue(func() map[string]bool {
	return setOf(aggregateFunctions + numberFunctions + textFunctions + timeFunctions + structureFunctions + catalogueFunctions + otherFunctions)
})

const aggregateFunctions = `
	count count_big sum total avg min max median mode any_value array_agg string_agg group_concat listagg bit_and bit_or bit_xor
	bool_and bool_or every stddev stddev_pop stddev_samp std stdev stdevp variance var var_pop var_samp varp corr covar_pop covar_samp
	regr_slope regr_intercept regr_r2 regr_count regr_avgx regr_avgy regr_sxx regr_sxy regr_syy percentile_cont percentile_disc
	approx_percentile approx_quantiles approx_distinct percentile logical_and logical_or
	approx_count_distinct count_if countif max_by min_by grouping grouping_id
	row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value`

const numberFunctions = `
	abs sign ceil ceiling floor round trunc truncate mod pow power sqrt cbrt square exp ln log log2 log10 pi degrees radians
	sin cos tan cot asin acos atan atan2 atn2 sinh cosh tanh asinh acosh atanh gcd lcm scale width_bucket rand random
	greatest least bit_count bin oct conv to_number safe_divide`

const textFunctions = `
	length len char_length character_length octet_length bit_length datalength lower upper lcase ucase initcap
	trim ltrim rtrim btrim lpad rpad left right mid substr substring substring_index split_part overlay stuff insert
	concat concat_ws replace translate reverse repeat replicate space position strpos instr locate charindex patindex
	starts_with ends_with contains freetext match glob ascii chr char nchar ord unicode normalize format printf str strcmp
	quote quotename quote_ident quote_literal quote_nullable field find_in_set elt soundex difference levenshtein similarity unaccent
	regexp regexp_like regexp_match regexp_matches regexp_replace regexp_substr regexp_instr regexp_count regexp_extract
	regexp_contains regexp_extract_all split regexp_split_to_array regexp_split_to_table string_split string_to_array string_to_table string_escape
	hex unhex to_hex encode decode to_base64 from_base64 convert_from convert_to md5 sha sha1 sha2 sha256 sha512 crc32 hashbytes checksum
	to_tsvector to_tsquery plainto_tsquery phraseto_tsquery websearch_to_tsquery ts_rank ts_rank_cd ts_headline setweight
	bm25 highlight snippet`

const timeFunctions = `
	now current_date current_time current_timestamp localtime localtimestamp clock_timestamp statement_timestamp transaction_timestamp
	curdate curtime sysdate getdate getutcdate sysdatetime sysutcdatetime sysdatetimeoffset utc_date utc_time utc_timestamp
	date time datetime timestamp julianday unixepoch strftime extract date_part date_trunc date_bin date_bucket datepart datename datetrunc
	year quarter month week day hour minute second microsecond dayname monthname dayofweek dayofmonth dayofyear weekday weekofyear yearweek
	age dateadd datediff datediff_big date_add date_sub date_diff adddate subdate addtime subtime timediff timestampadd timestampdiff
	add_months months_between period_add period_diff last_day eomonth to_days from_days to_seconds time_to_sec sec_to_time
	date_format time_format str_to_date to_char to_date to_timestamp from_unixtime unix_timestamp convert_tz timezone switchoffset
	make_date make_time make_timestamp make_timestamptz make_interval makedate maketime datefromparts datetimefromparts timefromparts
	format_date format_timestamp parse_date parse_timestamp timestamp_trunc timestamp_add timestamp_sub timestamp_diff datetime_trunc
	justify_days justify_hours justify_interval isfinite isdate overlaps daterange tsrange tstzrange int4range int8range numrange`

const structureFunctions = `
	json jsonb to_json to_jsonb row_to_json array_to_json json_agg jsonb_agg json_object_agg jsonb_object_agg json_arrayagg json_objectagg
	json_group_array json_group_object json_array json_object json_build_array jsonb_build_array json_build_object jsonb_build_object
	json_extract json_extract_path jsonb_extract_path json_extract_path_text jsonb_extract_path_text json_value json_query json_exists
	json_extract_scalar json_unquote json_quote json_contains json_contains_path json_overlaps json_search json_keys json_object_keys jsonb_object_keys
	json_length json_array_length jsonb_array_length json_depth json_type json_typeof jsonb_typeof json_valid isjson json_pretty jsonb_pretty
	json_each jsonb_each json_each_text jsonb_each_text json_tree json_table openjson json_array_elements jsonb_array_elements
	json_array_elements_text jsonb_array_elements_text json_to_record jsonb_to_record json_to_recordset jsonb_to_recordset
	json_set jsonb_set json_insert jsonb_insert json_replace json_remove json_patch json_merge_patch json_modify json_strip_nulls jsonb_strip_nulls
	jsonb_path_exists jsonb_path_match jsonb_path_query jsonb_path_query_array jsonb_path_query_first
	unnest generate_series generate_subscripts cardinality array_length array_lower array_upper array_dims array_position array_positions
	array_append array_prepend array_cat array_remove array_replace array_to_string array_contains`

const catalogueFunctions = `
	pg_relation_size pg_total_relation_size pg_table_size pg_indexes_size pg_database_size pg_tablespace_size pg_column_size pg_size_bytes
	pg_get_viewdef pg_get_indexdef pg_get_constraintdef pg_get_triggerdef pg_get_functiondef pg_get_function_arguments
	pg_get_function_result pg_get_expr pg_get_userbyid pg_get_serial_sequence pg_get_partkeydef pg_table_is_visible pg_encoding_to_char
	format_type obj_description col_description shobj_description to_regclass to_regtype current_schemas current_setting
	has_table_privilege has_column_privilege has_schema_privilege has_database_privilege pg_has_role
	pg_backend_pid pg_blocking_pids pg_is_in_recovery pg_postmaster_start_time
	pragma_table_info pragma_table_xinfo pragma_table_list pragma_index_list pragma_index_info pragma_index_xinfo pragma_foreign_key_list
	object_id object_name object_schema_name object_definition schema_id schema_name type_name col_name col_length db_id
	objectproperty columnproperty serverproperty`

const otherFunctions = `
	cast try_cast safe_cast convert try_convert parse try_parse coalesce nullif ifnull isnull nvl nvl2 if iif iff choose isnumeric
	num_nulls num_nonnulls typeof pg_typeof likely unlikely uuid newid gen_random_uuid inet_aton inet_ntoa
	version sqlite_version database schema db_name current_database current_schema current_user pg_size_pretty`
