import { expect, test } from 'vitest'
import { predictRows } from '#core/pipeline/predict'
import { allRows } from '#core/table/table'
import { unattended } from '#core/work'
import { exportCases, fitCase, newRows } from '../testing/export-cases'
import { decodeModelFile, encodeModelFile } from './model-file'
import { readModelFile } from './read-model-file'

const source = { fileName: 'a.csv', options: { separator: ';' }, subset: false }
const document = {
  name: 'Näme',
  notes: 'two\nlines',
  source,
  model: await fitCase('five', { probability: true })
}
const text = Buffer.from(encodeModelFile(document)).toString()
const decode = (content: string) => decodeModelFile(Buffer.from(content), 'm.json')

function edited(edit: (json: any) => unknown): string {
  const json = JSON.parse(text)
  edit(json)
  return JSON.stringify(json)
}

test.each(exportCases)('%s: a model read back predicts to the last bit', async (_, target, settings) => {
  const model = await fitCase(target, settings)
  const bytes = encodeModelFile({ name: '', notes: '', model })
  const predict = (predictor: typeof model) =>
    predictRows(predictor, newRows, allRows(newRows.rowCount), unattended)
  const back = decodeModelFile(bytes, 'm.json')
  expect(await predict(back.model)).toEqual(await predict(model))
  expect(Buffer.compare(encodeModelFile(back), bytes)).toBe(0)
})

test('an editor may reformat the file, add a byte-order mark, or change the name and notes', () => {
  const reversed = (_: string, value: any) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value
  const formatted = JSON.stringify({ ...JSON.parse(text), name: 'Other' }, reversed, 2).replaceAll(
    '\n',
    '\r\n'
  )
  expect(decode(`\ufeff${formatted}`)).toMatchObject({ name: 'Other', notes: document.notes, source })
})

test('a file that a Windows shell saved as UTF-16 is read', () => {
  expect(decodeModelFile(Buffer.from(`\ufeff${text}`, 'utf16le'), 'm.json').name).toBe('Näme')
})

test.each([
  ['empty', '', /damaged: it is empty/],
  ['cut short', text.slice(0, 5000), /cut short/],
  ['a table', 'a,b\n1,2\n', /not a Margin model file/],
  ['other JSON', '{"rows": []}', /not a Margin model file/],
  ['newer', edited((json) => (json.version = 99)), /version 99, from a newer Margin.*Update/],
  [
    'without its kernel',
    edited(({ model }) => delete model.svm.kernel),
    /“model.svm.kernel” is missing or wrong/
  ],
  ['short of a machine', edited(({ model }) => model.svm.machines.pop()), /9 machines where it needs 10/],
  ['short of vectors', edited(({ model }) => (model.svm.vectors.values = 'AAAA')), /wrong size/],
  ['with a changed bias', edited(({ model }) => (model.svm.machines[0].bias += 1e-9)), /checksum/],
  ['with a changed source', edited((json) => (json.source.fileName = 'b.csv')), /checksum/],
  [
    'nested without end',
    text.replace('"model":{', `"model":{"x":${'['.repeat(50_000)}${']'.repeat(50_000)},`),
    /damaged/
  ]
])('a file that is %s is refused with the cause', (_, content, cause) => {
  expect(() => decode(content)).toThrow(cause)
})

test('a path that is no model file is refused with the cause', async () => {
  await expect(readModelFile(`${import.meta.dirname}/none.json`)).rejects.toThrow(/no such file/)
  await expect(readModelFile(import.meta.dirname)).rejects.toThrow(/folder/)
})
