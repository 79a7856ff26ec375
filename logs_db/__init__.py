"""The log of inputs and orders: schema, migrations and queries."""
