"""What rules that calculate need: columns of tables, monitoring periods, and arithmetic."""
