"""Account cards (карточка счета): one row a posting, under a running balance."""
