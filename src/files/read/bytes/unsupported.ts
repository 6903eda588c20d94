// Recognises file formats that Margin cannot read, so that the error message can say what to do instead.
import { MarginError } from '#core/errors'
import { quoted } from '#core/phrases'

type Refusal = [signature: RegExp, kind: string, advice: string]

const SAVE_AS_CSV = 'Export the table as CSV, and import that'
export const UNPACK = 'Unpack it, and import the file within'
const CHOOSE_A_TABLE = 'Choose a CSV, a text file, an .xlsx workbook or a Parquet file'

/** The signatures are matched against the first bytes, decoded as Latin-1. */
/* eslint-disable no-control-regex */
const BINARY_FORMATS: Refusal[] = [
  [
    /^\xd0\xcf\x11\xe0/,
    'an old Excel workbook (.xls), or one with a password',
    'In Excel, save it as .xlsx with no password, or as CSV'
  ],
  [/^PAR1[\0-\x1f]/, 'an archive with a Parquet file in it', UNPACK],
  [/^PARE[\0-\x1f][^]{0,3}\0/, 'an encrypted Parquet file', 'Save it without encryption'],
  [/^(?:ARROW1\0|FEA1\0)/, 'an Arrow or Feather file', SAVE_AS_CSV],
  [/^SQLite format 3\0/, 'an SQLite database', SAVE_AS_CSV],
  [/^\0\x01\0\0Standard (?:Jet|ACE)/, 'an Access database', SAVE_AS_CSV],
  [/^\$FL[23]@/, 'an SPSS data file', 'In SPSS, export it as CSV'],
  [/^(?:\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7})/, 'a SAS data set', 'In SAS, export it as CSV'],
  [/^<stata_dta>/, 'a Stata data file', 'In Stata, use “export delimited”'],
  [/^(?:RD[AX][23]\n|X\n\0\0\0)/, 'an R data file', 'In R, save it with write.csv'],
  [
    /^(?:\x89HDF|MATLAB \d\.\d MAT|\x93NUMPY|\x80[\x04\x05]\x95)/,
    'a binary file of arrays or objects',
    SAVE_AS_CSV
  ],
  [/^%PDF-/, 'a PDF document', 'Copy the table into a spreadsheet, and save it as CSV'],
  [/^(?:\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*)/, 'an image, not text', CHOOSE_A_TABLE],
  [
    /^(?:BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a)/,
    'an archive of a kind other than gzip or zip',
    UNPACK
  ],
  [/^(?:\x1f\x8b|PK\x03\x04|[^]{257}ustar[\0 ])/, 'an archive of other files', UNPACK]
]
const CONTROL_CHARACTERS = /[\0\x02-\x08\x0e-\x19\x1c\x1d]/g
/* eslint-enable no-control-regex */

const TEXT_FORMATS: Refusal[] = [
  [
    /^\s{0,200}(?:\{\s*"[^"\n]*"\s*:|\[\s*\{\s*"|\[\s*\[\s*["\d-])/,
    'JSON, not a table of rows and columns',
    SAVE_AS_CSV
  ],
  [
    /^\s{0,200}<(?:\?xml|!doctype|html|table)\b/i,
    'a web page or XML, not a table of rows and columns',
    'Open it in a spreadsheet, and save it as CSV or .xlsx'
  ],
  [/^\{\\rtf/, 'a rich-text document', 'Save it as plain text'],
  [/^@relation\s[^]*^@attribute\s/im, 'an ARFF file', 'In Weka, save it as CSV']
]

export function unsupported(name: string, kind: string, advice: string): MarginError {
  return new MarginError('unsupported-format', `${quoted(name)} is ${kind}. ${advice}.`)
}

function refuseAny(formats: Refusal[], name: string, texts: string[]): void {
  const format = formats.find(([signature]) => texts.some((text) => signature.test(text)))
  if (!format) return
  const [, kind, advice] = format
  throw unsupported(name, kind, advice)
}

const SIGNATURE_BYTES = 512
const CHARACTERS_CHECKED = 8192
/** A file is treated as binary if more than 1 in 50 characters is a control character. */
const CHARACTERS_PER_CONTROL = 50

export function refuseBinaryFormats(name: string, head: Buffer): void {
  refuseAny(BINARY_FORMATS, name, [head.toString('latin1', 0, SIGNATURE_BYTES)])
}

/** Throws if the decoded text is binary data, or a format such as JSON or HTML. */
export function refuseOtherText(name: string, text: string): void {
  const head = text.slice(0, CHARACTERS_CHECKED)
  const controlCount = head.match(CONTROL_CHARACTERS)?.length ?? 0
  if (controlCount > Math.max(1, head.length / CHARACTERS_PER_CONTROL))
    throw unsupported(name, 'a binary file, not text', CHOOSE_A_TABLE)
  refuseAny(TEXT_FORMATS, name, [head])
}

const OTHER_DOCUMENTS: Refusal[] = [
  [/^xl\/workbook\.bin$/, 'a binary Excel workbook (.xlsb)', 'In Excel, save it as .xlsx or CSV'],
  [/^content\.xml$/, 'an OpenDocument file (such as .ods)', 'In LibreOffice, save it as .xlsx or CSV'],
  [/^Index\/Document\.iwa$/, 'a Numbers document', 'In Numbers, export it to Excel or CSV'],
  [/^(?:word|ppt)\//, 'a Word or PowerPoint document', 'Copy the table, and paste it into Margin']
]

/** Throws if the paths in a zip archive show that it is an unsupported document, such as .ods or .docx. */
export function refuseOtherDocuments(name: string, paths: string[]): void {
  refuseAny(OTHER_DOCUMENTS, name, paths)
}
