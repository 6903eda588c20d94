<script setup lang="ts">
defineProps<{ title: string; detail?: string }>()
</script>

<template>
  <div class="empty gap-8 stack">
    <h2>{{ title }}</h2>
    <p v-if="detail" class="muted">{{ detail }}</p>
    <div class="row wrap"><slot /></div>
  </div>
</template>

<style scoped>
.empty {
  flex: 1;
  align-items: center;
  justify-content: center;
  padding: 24px;
  text-align: center;
}
p {
  max-width: 440px;
}
</style>
