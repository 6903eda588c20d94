import type { ZipEntry } from '../bytes/zip'
import { streamXml, type XmlListener } from './xml'

/** A workbook's table of text. It is read only as far as the rows need, so a preview need not wait for all. */
export class SharedStrings {
  readonly texts: string[] = []

  constructor(private readonly part: ZipEntry | undefined) {}

  /** Each step adds to `texts`, until there are no more. */
  async *load(): AsyncGenerator<number> {
    if (!this.part) return
    let index = 0
    let text = ''
    // <si> is one string, in pieces of <t>. Those within <rPh> only say how Japanese text is pronounced.
    let isPhonetic = false
    const listener: XmlListener = {
      open: (name) => {
        if (name === 'rPh') isPhonetic = true
      },
      texts: {
        names: ['t'],
        add: (piece) => {
          if (!isPhonetic) text += piece
        }
      },
      close: (name) => {
        if (name === 'rPh') isPhonetic = false
        if (name !== 'si') return
        // Each pass loads from the start, so the strings are set by their index and not appended.
        this.texts[index] = text
        index++
        text = ''
      }
    }
    yield* streamXml(this.part, listener)
  }
}
