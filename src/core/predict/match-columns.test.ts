import { expect, test } from 'vitest'
import { uniqueNamer } from './unique-names'
import { columnSuggester, matchColumns } from './match-columns'

test('case and padding are forgiven where one pairing is left', () => {
  expect(matchColumns(['Age', 'home town', '__proto__'], ['HOME  TOWN', '__proto__', 'age'], [])).toEqual([
    2, 0, 1
  ])
  expect(matchColumns(['ab', 'AB'], ['Ab', 'ab'], [])).toEqual([1, 0])
})

test('full-width brackets match plain ones', () => {
  expect(matchColumns(['mass (g)'], ['mass （g）'], [])).toEqual([0])
})

test('an ambiguous name is missing, not guessed', () => {
  expect(matchColumns(['ab'], ['AB', 'Ab'], [])).toEqual([null])
  expect(matchColumns(['ab', 'AB'], ['Ab'], [])).toEqual([null, null])
  expect(matchColumns(['ab', 'AB'], ['ab'], [])).toEqual([0, null])
})

test('the user’s pairings win, and must name real columns', () => {
  const mapping = [
    { name: 'a', column: 'Z' },
    { name: 'b', column: null }
  ]
  expect(matchColumns(['a', 'b'], ['a', 'b', 'z'], mapping)).toEqual([2, 'all-missing'])
  expect(() => matchColumns(['a', 'b'], ['a'], mapping)).toThrow(/input has no column named “Z”/)
  expect(() => matchColumns(['a'], ['z'], mapping)).toThrow(/model has no column named “b”/)
})

test('a free column that differs only in punctuation is suggested', () => {
  expect(columnSuggester(['x', 'Bill length'], [null])('bill_length')).toBe('Bill length')
  expect(columnSuggester(['x', 'Bill length'], [null, 1])('bill_length')).toBeNull()
})

test('an added column never takes a name that is in use', () => {
  expect(['score', 'score', 'note'].map(uniqueNamer(['Score', 'score_2']))).toEqual([
    'score_3',
    'score_4',
    'note'
  ])
})
