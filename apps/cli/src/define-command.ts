export * from '#platform/settings';
