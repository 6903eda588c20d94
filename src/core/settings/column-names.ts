/** Such a column may well repeat, as a customer does. */
export const IDENTIFIER_NAME = /(^| )(id|uuid|guid|rownames?|serial|number|nr|ref|#)$|^id |^unnamed \d+$/

/** "PatientID" and "patient_id" are both "patient id". */
export function wordsOf(name: string): string {
  return name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\d#]+/gu, ' ')
    .trim()
}

export const anyWord = (words: string): RegExp =>
  new RegExp(`(^| )(${words.trim().split(/\s+/).join('|')})( |$)`)
