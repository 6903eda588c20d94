"""Times pandas at summarising orders for each customer, and joining the customers' table."""

import pandas as pd

from common import answer, request, timed

inputs = request()
orders = pd.read_csv(inputs["orders"], parse_dates=["date"])
customers = pd.read_csv(inputs["customers"])


def prepare():
    summary = orders.groupby("customer", sort=False).agg(
        orders=("amount", "size"),
        spend=("amount", "sum"),
        mean=("amount", "mean"),
        latest=("date", "max"),
        channel=("channel", "last"),
    )
    return summary.reset_index().merge(customers, on="customer", how="left")


seconds = timed(prepare)
result = prepare()
answer({"seconds": seconds, "rows": len(result), "spend": float(result["spend"].sum())})
