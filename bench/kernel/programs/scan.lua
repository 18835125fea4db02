return function(rounds)
	local positions = {}
	for i = 0, 9999 do
		positions["SYM" .. i] = { quantity = i, price = 0.5 }
	end
	local total = 0.0
	for _ = 1, rounds do
		for _, p in pairs(positions) do
			total = total + p.quantity * p.price
		end
	end
	return total
end
