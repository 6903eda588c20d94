import type { SchemaElement } from 'hyparquet'
import type { FileCell } from '#core/table/batch'

/** A value of one of Parquet's physical types. */
export type PhysicalValue = boolean | number | bigint | Uint8Array

export type ToCell = (value: PhysicalValue) => FileCell

/** Older writers give only the converted type, such as TIME_MILLIS. */
export function logicalTypeOf({ logical_type: logical, converted_type: converted }: SchemaElement): string {
  return logical?.type ?? converted?.replace(/_M(?:ILLI|ICRO)S$/, '') ?? ''
}
