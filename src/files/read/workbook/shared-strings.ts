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
    let phonetic = false
    const listener: XmlListener = {
      open: (name) => {
        phonetic ||= name === 'rPh'
      },
      texts: {
        names: ['t'],
        add: (part) => {
          text += phonetic ? '' : part
        }
      },
      close: (name) => {
        if (name === 'rPh') phonetic = false
        if (name !== 'si') return
        this.texts[index++] = text
        text = ''
      }
    }
    yield* streamXml(this.part, listener)
  }
}
