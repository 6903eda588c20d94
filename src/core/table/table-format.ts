export const tableFormats = ['csv', 'excel-csv', 'excel-csv-comma', 'xlsx'] as const
/** The ways in which rows leave Margin. */
export type TableFormat = (typeof tableFormats)[number]

export const tableFormatNames: Record<TableFormat, string> = {
  csv: 'CSV',
  'excel-csv': 'CSV for Excel, decimal point (1.5)',
  'excel-csv-comma': 'CSV for Excel, decimal comma (1,5)',
  xlsx: 'Excel workbook (.xlsx)'
}

export function extensionOf(format: TableFormat): 'csv' | 'xlsx' {
  return format === 'xlsx' ? 'xlsx' : 'csv'
}
