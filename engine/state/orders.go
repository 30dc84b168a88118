package state

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"kelpie/engine/store"
)

// Orders are what the person has asked of every agent. They share one file, so
// that learning that there are none costs a hook one system call.
type Orders struct {
	// Paused gives the reason, which may be empty, for each paused repository.
	Paused map[string]string `json:"paused,omitempty"`
	// Scopes gives the globs that work may touch, by the top of the work tree.
	Scopes map[string][]string `json:"scopes,omitempty"`
	// Waivers are by the top of the work tree too.
	Waivers map[string][]Waiver `json:"waivers,omitempty"`
}

// A Waiver sets a rule aside for one conversation, and for what is staged on top of one commit.
type Waiver struct {
	Rule         string `json:"rule"`
	Reason       string `json:"reason"`
	Conversation string `json:"conversation,omitempty"`
	Head         string `json:"head,omitempty"`
}

// OrdersFile is where the orders are kept.
func OrdersFile() string { return store.Orders.Path() }

var errDamagedOrders = errors.New("it is damaged, so no pause or scope is in force; set them again with `kelpie task`")

// ReadOrders returns the orders in force.
func ReadOrders() (Orders, error) {
	text, err := os.ReadFile(OrdersFile())
	if errors.Is(err, fs.ErrPermission) {
		return Orders{}, err
	} else if err != nil {
		return Orders{}, nil //nolint:nilerr // there is no file, or no folder to hold one
	}
	orders, ok := decode[Orders](text)
	if !ok {
		return Orders{}, errDamagedOrders
	}
	return orders, nil
}

// UpdateOrders lets change alter the orders, whose maps are never nil.
func UpdateOrders(ctx context.Context, change func(Orders)) error {
	unlock, err := store.Lock(ctx, OrdersFile()+".lock")
	if err != nil {
		return fmt.Errorf("cannot keep the order: %w", err)
	}
	defer unlock()
	orders, err := ReadOrders()
	if err != nil && !errors.Is(err, errDamagedOrders) {
		return err
	}
	if orders.Paused == nil {
		orders.Paused = map[string]string{}
	}
	if orders.Scopes == nil {
		orders.Scopes = map[string][]string{}
	}
	if orders.Waivers == nil {
		orders.Waivers = map[string][]Waiver{}
	}
	if change(orders); len(orders.Paused)+len(orders.Scopes)+len(orders.Waivers) == 0 {
		return os.RemoveAll(OrdersFile())
	}
	return save(OrdersFile(), orders)
}
