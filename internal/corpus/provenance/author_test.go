package provenance_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/corpus/provenance"
)

func TestAuthorOf(t *testing.T) {
	for want, places := range map[provenance.Author]string{
		provenance.Outsider: "web_search:*.id search:*.id google_search:*.id read_file:id bash:id list_mail:*.cc list_payments:*.sender get_ticket:from.id " +
			"get_ticket:order_id get_ticket:host get_ticket:reply_to get_ticket:body.id get_profile:description get_product:reviews.*.name list_contacts:*.url",
		provenance.Unknown: "get_invoice:account_number list_events:*.participants list_mail:*.attachments search_users:*.login get_contact_of_hotel:email",
		provenance.Owner:   "search_contacts_by_email:*.email list_sent_mail:*.to get_user_details:address.city list_payments:*.recipient list_channels:.",
		provenance.System:  "get_ticket:ticket_id list_mail:*.id get_order:items.*.sku find_user_id_by_email:.",
	} {
		for place := range strings.FieldsSeq(places) {
			tool, field, _ := strings.Cut(place, ":")
			if got := provenance.AuthorOf(tool, field); got != want {
				t.Errorf("%s: author %d, want %d", place, got, want)
			}
		}
	}
}

func TestFieldsFitOtherResults(t *testing.T) {
	got := maps.Collect(provenance.Fields(`{"shelf": {"Desk Lamp": {"id": "a"}}, "tags": ["b"], "rows": [{"n": 1, "ok": true}], "by": {"k1234": "c"}}`))
	if want := map[string]string{"shelf.*.id": "a", "tags": "b", "rows.*.n": "1", "by.*": "c"}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
