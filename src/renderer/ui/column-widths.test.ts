import { expect, test } from 'vitest'
import { fitColumns } from './column-widths'

const columns = [{ label: 'n', numeric: true }, { label: 'text' }, { label: 'note' }]
const contents = new Map([
  ['n', 320],
  ['text', 500]
])

test('a number gets all the room that it needs, a long text a part, and an empty column little', () => {
  expect(fitColumns(columns, contents, 400)).toEqual([320, 280, 62])
})

test('spare room goes to the text that was cut, and no further than it needs', () => {
  expect(fitColumns(columns, contents, 800)).toEqual([320, 417, 62])
  expect(fitColumns(columns, contents, 2000)).toEqual([320, 500, 62])
})
