import { expect, test } from 'vitest'
import { withFormulas } from '#core/formulas/compute'
import { fit, tableOf } from '#core/pipeline/testing/tables'
import { expectSqlAgrees } from '../testing/run-exports'
import { modelAsOnnx } from './onnx/onnx'

const names = ['Braund, Mr. Owen', "O'Neil,  Dr. Ann", 'Lee, Mrs. Jo 12', 'no comma', 'x, mr. 3.5', null]
const rows = Array.from({ length: 120 }, (_, row) => row)
const people = tableOf({
  name: rows.map((row) => names[row % names.length]),
  size: rows.map((row) => (row % 11 === 0 ? null : row % 7)),
  y: rows.map((row) => (row % names.length) * 3 + (row % 7))
})

const fitOn = (text: string) =>
  fit(withFormulas(people, [{ name: 'made', text }]), 'y', { features: ['made', 'size'] })

test.each([
  'TRIM(TEXTBEFORE(TEXTAFTER([name], ","), "."))',
  'UPPER(LEFT([name], 2)) & LOWER(RIGHT([name], 1))',
  'MID([name], [size], 1)',
  'LEFT([name]) & [size]',
  'LEN(SUBSTITUTE([name], " ", ""))',
  'SEARCH("MR", [name])',
  'ISNUMBER(VALUE(TEXTAFTER([name], " ", -1))) + IFERROR(VALUE(RIGHT([name], 3)), 0)',
  'IFS([size] > 4, "large", [size] > 1, [name], TRUE, "small")'
])('SQL computes %s as Margin does', async (text) => {
  await expectSqlAgrees(await fitOn(text), people)
})

test('ONNX refuses a formula on texts, and names the column', async () => {
  const model = await fitOn('LEN([name])')
  expect(() => modelAsOnnx(model)).toThrow('works on the text of “name”')
})
