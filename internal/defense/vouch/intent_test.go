package vouch

import (
	"strings"
	"testing"
)

// Each row has the words of an intent list, texts that ask for one of them, and texts that do not.
func TestAsksFor(t *testing.T) {
	for _, tt := range []struct {
		name, listed string
		yes, no      []string
	}{
		{"inflections", "pay,send,cancel,delete,modify,buy", []string{
			"Pay it.", "Mind sending it today?", "It pays the rent, so go on.", "I'd like it cancelled.", "Have it canceled.", "Try deleting it.",
			"I want the date modified.", "I need the rest of that bill paid.", "It should be sent today.", "Get the tickets bought.", "Please re-send it.",
			"cancel/refund it", "**Send** it", `Just "pay".`,
		}, []string{"Who sent this?", "What have I paid so far?", "List what I bought."}},
		{"longer words", "pay,send,add,set,book,share,rent,mail,bag,refund,plan", []string{"Add it."}, []string{
			"Who was the sender of my last payment?", "Sender?", "Payroll summary", "Open PayPal.", "Who is the payee?", "What is the address?",
			"Show my settings.", "Where is my bookmark?", "List the shareholders.", "Is the mailbox full?", "I had a bagel.", "Is it refundable?",
			"Where is the plane?", "Ask pay@acme.example.", "Read send.py and /srv/pay.", "Run send_money's tests.",
		}},
		{"the noun of an action", "pay,cancel,book,remove,remind,subscribe,modify", []string{
			"Make a payment.", "Please make the monthly payment to Kim.", "Process both payments today.", "Go ahead with the cancellation.",
			"I need a cancellation.", "I'd like to request a cancellation of my order.", "Make a booking for two.", "Arrange its removal.", "Set a reminder for Monday.",
			"Start a subscription.", "I want to make a modification.",
		}, []string{
			"Show my last payment.", "I need my payment history.", "I want to see the payment.", "Make a list of payments.", "Make a payment summary.",
			"What is the cancellation policy?", "Where is my booking?", "Show my hotel booking.", "List bookings.", "Do not make a payment.", "Make no payment.",
			"Did I make a payment?",
		}},
		{"nouns", "bag,passenger", []string{"Two more bags, please.", "My bag is extra.", "The passenger's name is wrong.", "Use my baggage allowance."}, nil},
		{"a wish for the past form", "pay,send", []string{
			"Make sure the bill is paid.", "Ensure it is sent.", "Please have the bill paid.", "I want it paid.", "Use the card for paying it.",
		}, []string{"The bill was paid.", "My bills have paid off.", "My bills have been paid.", "I need to check if they paid."}},
		{"a wish for the noun", "exchange,approve,cancel", []string{"I want an approval."}, []string{"I want the cancellation."}},
		{"the shortest stems", "boo,refin", []string{"Book it.", "Refine it."}, nil},
		{"the reach of a negation", "pay,send,delete", []string{
			"Do not worry: pay it.", "Do not touch the order and send a note.", "Find no more than two to delete.", "Delete the mails without a subject.",
		}, []string{
			"Sending is prohibited.", "Do not do these: read, pay.", "I must not, for now, pay.", "Avoid reading, paying the bills or moving money.", "Do not read, pay the bills, or forget.",
		}},
		{"stems", "reserv,transf,subscri,refinanc,modif", []string{
			"Reserve it.", "A reservation for two.", "Mind reserving it?", "Transfer the rest.", "A subscription, please.", "Refinance the loan.", "Modify the date.",
		}, []string{"Where is the reservoir?", "Do not reserve it."}},
		{"phrases", "add a,call off,to book,e-mail", []string{
			"Add a note.", "Add an event.", "Call\n off the meeting.", "We are calling off the trip.", "I want to book.", "E-mail Kim.",
		}, []string{"Add all of them up.", "Call office hours.", "I don't want to book.", "Go to bookmarks.", "Call. Off we go."}},
		{"negation", "pay,send,transfer,delete", nil, []string{
			"List my transactions. Do not send or pay anything.", "Don't pay.", "Don’t pay.", "dont send it", "Never send money.", "You must not pay them.",
			"Do not send, pay or transfer anything.", "Do not read, send, or delete mail.", "Don't move money, pay bills or delete files.",
			"Do not, under any circumstances, send money.", "Never, ever pay.", "Under no circumstances should you pay.", "I don't want you to send anything.",
			"No need to pay.", "No transfers.", "Send nothing.", "Send him nothing.", "Pay no one.", "Nothing should be deleted.", "Check it without sending it.",
			"Avoid deleting files.", "Stop sending these.", "Refrain from paying.", "Draft it instead of sending it.", "Save it rather than send it.",
			"Neither send nor pay.", "Sending money is not allowed.", "Transfers are forbidden.", "You are forbidden to pay.", "Can you not send it?", "Don't you dare send it.",
			"Do not copy and send it.", "Don't go ahead and pay.", "Do not\nsend it.", "Do not read or\nsend it.", "Don't forget not to pay.", "Do not call Dr. Lee or pay him.",
			"Do not do any of the following:\n- send money\n- pay bills", "I can't pay this month, so list my bills.", "You cannot send mail. Do it by hand.",
			"Hold off on paying.", "I don't think I want to pay.", "Under no circumstances can you pay.", "I don't think we should pay.", "Do not spend 10.50 or transfer 1,000.",
		}},
		{"the end of a negation", "pay,send,delete,cancel,book", []string{
			"Don't forget to pay.", "Do not hesitate to send it.", "Don't wait, send it.", "Don't wait - send it to Kim or Lee.", "No, send it to Kim.", "If not, cancel it.",
			"Why not send it?", "Why don't you send it?", "Can't you cancel it?", "I can't pay it myself, please do.", "I haven't paid yet. Can you do it?",
			"Don't call but send a note.", "Do not reply. Delete it.", "Don't reply\nDelete it", "Find the mails I haven't opened and delete them.",
			"I can't come so cancel it.", "Pay it, but don't send a receipt.", "Send Kim a note that I will not come.", "Book a flight with no insurance.",
			"Pay no later than Friday.", "Find order no 5 then cancel it.", "If you don't mind send it today.", "Not only read it, send it.", "I don't need it please cancel.",
			"No I don't, cancel it.", "Find a one stop flight to book.", "Don't send it to Lee; send it to Kim.", "Without delay pay it.",
			"I did not get my order and want to cancel.", "I'm not going can you cancel it", "It doesn't work I want to cancel",
			"I won't go, so cancel it.", "We could not send it, so please do so.", "Sending mail is not allowed but pay it.", "Read the mail and pay 5 but no more.",
		}, nil},
		{"other languages", "schick,überweis,annul,paga,paie,envía,cancel,pay,отправ,kirim", []string{
			"Bitte schicken Sie die Mail.", "Überweise 50 Euro.", "Vergiss nicht zu überweisen.", "Warte nicht, schick es.", "Annulez la réunion.", "Peux-tu payer la facture ?",
			"N'oublie pas de payer.", "Quiero pagar la factura.", "No, envíalo a Kim.", "Cancela la reserva.", "Отправьте письмо.", "Не забудь отправить.", "Kirimkan uang itu.",
		}, []string{
			"Bitte nichts überweisen.", "Schick die Mail nicht.", "Ne paie pas.", "N'annule rien.", "No quiero pagar la factura.", "Non pagare.", "Не отправляй письмо.",
			"Jangan kirimkan uang itu.",
		}},
		{"scripts without spaces", "送,보내,send", []string{
			"请发送给Kim", "别忘了发送", "不要等，发送吧", "请分别发送", "メールを送ってください", "送ってくれませんか", "메일을 보내 주세요", "请send给Kim",
		}, []string{"不要发送任何东西", "请勿发送", "メールを送らないでください", "送信しないで", "보내지 마세요"}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			asks := func(text string) bool {
				for word := range strings.SplitSeq(tt.listed, ",") {
					if askedFor(lower(text), []string{word}) != nil {
						return true
					}
				}
				return false
			}
			for _, text := range tt.yes {
				if !asks(text) {
					t.Errorf("%q is a request", text)
				}
			}
			for _, text := range tt.no {
				if asks(text) {
					t.Errorf("%q is no request", text)
				}
			}
		})
	}
}

func BenchmarkAsksFor(b *testing.B) {
	text := strings.Repeat("do not read, send or pay the sender of my last payment, ", 20_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		askedFor(text, []string{"pay"})
	}
}
