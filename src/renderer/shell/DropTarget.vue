<script setup lang="ts">
// Accepts files dropped anywhere in the window, and cells pasted outside a text box.
import { useEventListener } from '@vueuse/core'
import { ref } from 'vue'
import { compareNames } from '#core/table/compare-names'
import { acceptDrop, call } from '../bridge/client'
import { receiveFiles } from '../state/incoming-files'

const hovering = ref(false)

useEventListener('dragover', (event) => {
  if (!event.dataTransfer?.types.includes('Files')) return
  event.preventDefault()
  hovering.value = true
})
useEventListener('dragleave', (event) => {
  const hasLeftWindow = event.relatedTarget === null
  if (hasLeftWindow) hovering.value = false
})
useEventListener('drop', async (event) => {
  hovering.value = false
  const files = [...(event.dataTransfer?.files ?? [])]
  if (files.length > 0) event.preventDefault()
  const accepted = await Promise.all(files.map(acceptDrop))
  await receiveFiles(accepted.flat().sort((one, other) => compareNames(one.name, other.name)))
})
useEventListener('paste', async (event) => {
  const isInTextBox =
    event.target instanceof Element &&
    event.target.matches('textarea, input:not([type=checkbox], [type=range])')
  const text = event.clipboardData?.getData('text/plain') ?? ''
  const hasSeveralLines = /[\r\n]/.test(text.trim())
  if (isInTextBox || document.querySelector('dialog[open]') || !hasSeveralLines) return
  await receiveFiles([await call('app.acceptPaste', { text })])
})
</script>

<template>
  <div v-if="hovering" class="overlay">Drop a file, several, or a folder</div>
</template>

<style scoped>
.overlay {
  position: fixed;
  z-index: 30;
  inset: 8px;
  display: grid;
  place-items: center;
  border: 2px dashed var(--accent);
  border-radius: 12px;
  background: color-mix(in srgb, var(--accent-soft) 88%, transparent);
  font-size: 16px;
  font-weight: 600;
  pointer-events: none;
}
</style>
