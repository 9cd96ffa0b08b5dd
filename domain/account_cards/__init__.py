"""Account cards (карточка счета): the second type of document, and what two companies' cards say of a debt."""
