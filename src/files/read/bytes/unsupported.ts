// Recognises file formats that Margin cannot read, so that the error message can say what to do instead.
import { MarginError } from '#core/errors'
import { quoted } from '#core/phrases'

type Refusal = [signature: RegExp, kind: string, advice: string]

const SAVE_AS_CSV = 'Export the table as CSV, and import that'
export const UNPACK = 'Unpack it, and import the file within'
export const SAVE_AS_RECORDS = 'Save it as an array of objects or as JSON Lines, with one object for each row'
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
    'JSON, but not a list of records',
    SAVE_AS_RECORDS
  ],
  [
    /^\s{0,200}<(?:\?xml|!doctype|html|table)\b/i,
    'a web page or XML, not a table of rows and columns',
    'Open it in a spreadsheet, and save it as CSV or .xlsx'
  ],
  [/^\{\\rtf/, 'a rich-text document', 'Save it as plain text'],
  [
    /^[ \t]*@relation\s.*\n(?:[ \t]*(?:%.*)?\n){0,5000}[ \t]*@attribute\s/im,
    'an ARFF file',
    'In Weka, save it as CSV'
  ]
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
/** A file is treated as binary if more than 1 in 50 characters is a control character. */
const CHARACTERS_PER_CONTROL = 50

export function refuseBinaryFormats(name: string, head: Buffer): void {
  refuseAny(BINARY_FORMATS, name, [head.toString('latin1', 0, SIGNATURE_BYTES)])
}

/** Throws if the decoded start of a file is binary data. */
export function refuseBinaryText(name: string, head: string): void {
  const controlCount = head.match(CONTROL_CHARACTERS)?.length ?? 0
  if (controlCount > Math.max(1, head.length / CHARACTERS_PER_CONTROL))
    throw unsupported(name, 'a binary file, not text', CHOOSE_A_TABLE)
}

/** Throws if the decoded start of a file shows a format such as HTML or YAML. */
export function refuseOtherText(name: string, head: string): void {
  refuseAny(TEXT_FORMATS, name, [head])
  if (isYaml(head)) throw unsupported(name, 'YAML, not a table of rows and columns', SAVE_AS_CSV)
}

const YAML_LINES_CHECKED = 2000
const YAML_MARKER = /^(?:---|\.\.\.|%YAML .*)\s*$/
/** Matches the start of a line such as "name: Ann", "- name: Ann" or "- {name: Ann". It captures the key. */
const YAML_KEY = /^\s*(?:- +\{? *)?("[^"]*"|'[^']*'|[\p{L}\p{N}_][^:,;|\t]{0,80}):(?: |$)/u
const MIN_YAML_KEYS = 2

/**
 * True if the text starts with a key, and every line that is not indented is a key or an item of a list. Lines such
 * as "Ann: hello" may also be a column of text, so there must be some nesting, or else keys that all differ.
 */
function isYaml(head: string): boolean {
  const allLines = head.split('\n', YAML_LINES_CHECKED)
  const lines = allLines.filter((line) => !/^\s*(?:#|$)/.test(line) && !YAML_MARKER.test(line))
  const isItem = (line: string): boolean => /^-(?: |$)/.test(line)
  const keys = lines.flatMap((line) => YAML_KEY.exec(line)?.[1] ?? [])
  const outerLines = lines.filter((line) => !/^\s/.test(line))
  if (keys.length < MIN_YAML_KEYS || outerLines[0] !== lines[0]) return false
  if (!outerLines.every((line) => isItem(line) || YAML_KEY.test(line))) return false
  const hasNesting = lines.some((line) => isItem(line) || (/^\s/.test(line) && YAML_KEY.test(line)))
  return hasNesting || (outerLines.length === lines.length && new Set(keys).size === keys.length)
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
