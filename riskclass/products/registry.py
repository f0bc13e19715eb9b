"""The products, in the order in which they are published and shown."""

from typing import TYPE_CHECKING

from riskclass.products.air.product import AirQuality
from riskclass.products.fire.product import FireDanger
from riskclass.products.groups.product import StationGrouping
from riskclass.products.interface import DailyProduct, Product

if TYPE_CHECKING:
    from riskclass.config.root import Config

PRODUCTS: dict[str, Product] = {}


def register(product: Product) -> None:
    if product.name in PRODUCTS:
        raise ValueError(f"There is already a product named '{product.name}'.")
    PRODUCTS[product.name] = product


def table_owners() -> dict[str, Product]:
    return {table: product for product in PRODUCTS.values() for table in product.tables}


def products_in(config: "Config") -> list[Product]:
    return [product for product in PRODUCTS.values() if product.is_configured(config)]


def daily_products_in(config: "Config") -> list[DailyProduct]:
    return [product for product in products_in(config) if isinstance(product, DailyProduct)]


register(FireDanger())
register(AirQuality())
register(StationGrouping())
